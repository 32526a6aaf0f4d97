#pragma once

#include <cstdint>
#include <vector>

#include "core/model/state/state.hpp"

namespace shoal::core {

/// Some of the agents, chosen by their ids, so that it is the same ones in every frame.
struct Sample {
  /// Fibonacci hashing, as ids that are multiples of anything may all be of one species.
  static bool takes(std::uint32_t id, std::uint32_t stride) {
    return id * 0x9E3779B9U <= UINT32_MAX / stride;
  }

  /// By species: it takes one agent in so many. Empty for all agents.
  std::vector<std::uint32_t> strides;
  /// Rising ids that it has, or lacks, whatever the strides say.
  std::vector<std::uint32_t> listed;
  bool keeps_listed = true;
};

/// The agents after one step, left on a device. Any thread may fetch them while the steps go on.
class Snapshot {
 public:
  Snapshot() = default;
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  virtual ~Snapshot() = default;

  [[nodiscard]] virtual std::size_t size() const = 0;
  [[nodiscard]] virtual State fetch(const Sample& sample) const = 0;
};

}  // namespace shoal::core
