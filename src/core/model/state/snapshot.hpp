#pragma once

#include <cstdint>
#include <vector>

#include "core/model/state/state.hpp"

namespace shoal::core {

/// A subset of the agents, chosen by id so that it is the same in every frame.
struct AgentSubset {
  /// Fibonacci hashing, because every n-th id could belong to the same species.
  static bool selects(std::uint32_t id, std::uint32_t stride) {
    return id * 0x9E3779B9U <= UINT32_MAX / stride;
  }

  /// By species: one agent in this many is selected. Empty selects all agents.
  std::vector<std::uint32_t> strides;
  /// Sorted ids that are included regardless of the strides.
  std::vector<std::uint32_t> listed;
};

/// A copy of the state after one step, in GPU memory. Any thread may fetch it while stepping
/// continues.
class Snapshot {
 public:
  Snapshot() = default;
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  virtual ~Snapshot() = default;

  [[nodiscard]] virtual std::size_t size() const = 0;
  [[nodiscard]] virtual State fetch(const AgentSubset& subset) const = 0;
};

}  // namespace shoal::core
