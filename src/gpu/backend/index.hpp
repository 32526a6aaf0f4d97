#pragma once

#include "gpu/backend/plan.hpp"
#include "gpu/backend/sorter.hpp"

namespace shoal::core::vulkan {

/// The agents of a step, as far as the host knows them.
struct Crowd {
  Columns columns;
  std::size_t most = 0;
  const Census& most_by_species;

  [[nodiscard]] std::size_t most_of(const SpeciesSet& set) const {
    return std::min(most, static_cast<std::size_t>(population(set, most_by_species)));
  }
};

/// A grid or a tree of some species. How many agents the host expects sets the sizes of its tables,
/// but never the order in which a search meets the neighbors.
class DeviceIndex {
 public:
  /// At the most, as tables come in powers of two or four.
  static std::size_t bytes_per_agent(const IndexPlan& plan);

  /// `tables` is where the plan's are.
  void build(Dispatcher& dispatcher, Sorter& sorter, const World& world, const IndexPlan& plan,
             Address tables, const Crowd& crowd);

  [[nodiscard]] const Index& index() const { return job_.index; }
  [[nodiscard]] const Grid& grid() const { return job_.grid; }
  [[nodiscard]] const Tree& tree() const { return job_.tree; }
  /// There are no more members than this.
  [[nodiscard]] std::size_t most() const { return most_; }
  /// The side of the world on each axis where a search must wrap each offset, and else 0.
  [[nodiscard]] Vec3 folds() const { return folds_; }

 private:
  struct Builder;

  void build_grid(const Builder& builder, const World& world, double width);
  void build_tree(const Builder& builder, bool has_outsiders);

  IndexJob job_{};
  std::size_t most_ = 0;
  Vec3 folds_;
  gpu::Buffer count_;
  gpu::Buffer positions_;
  gpu::Buffer headings_;
  gpu::Buffer starts_;
  gpu::Buffer bounds_;
  gpu::Buffer boxes_;
  gpu::Buffer lumps_;
};

}  // namespace shoal::core::vulkan
