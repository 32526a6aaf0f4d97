#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "core/cpu/search/knn_tree.hpp"
#include "core/cpu/simd.hpp"

namespace shoal::core::cpu {

/// A search for each actor's `count` nearest neighbors, among those that are in range and in view.
/// Ties go to the lower id.
struct KnnQuery {
  const KnnTree& actors;
  const KnnTree& neighbors;
  const World& world;
  std::size_t count = 1;
  float radius_squared = 1e32F;
  float view_threshold = kFullView;
};

/// The k nearest neighbors of one vector of actors.
struct KnnResult {
  struct Entry {
    std::uint32_t index;  ///< into the neighbors' tree
    std::uint32_t lanes;  ///< a bit for each actor that has it among its nearest
  };

  IndexRange group;                ///< the actors
  std::span<const Entry> entries;  ///< sorted by index
  std::uint32_t coincident = 0;    ///< a bit for each actor that coincides with a neighbor
  bool may_wrap = false;           ///< whether an entry may lie across a periodic boundary
};

/// Calls `visit` for each vector of actors in a range, which must start at a multiple of
/// `KnnTree::kBlock`. Returns the number of pairs examined.
using KnnKernel = std::uint64_t (*)(const KnnQuery& query, IndexRange range,
                                    const std::function<void(const KnnResult&)>& visit);

KnnKernel knn_kernel(Simd simd, int dimensions);

}  // namespace shoal::core::cpu
