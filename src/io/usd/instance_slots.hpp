#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "io/export/manifest.hpp"

namespace shoal::io::usd {

/// Gives each agent one slot of an instancer's arrays for its whole life, because Blender
/// identifies instances only by index. The slots of the dead are used again, so the arrays are
/// about as long as the largest population.
///
/// A slot is empty for at least two frames between its agents: one where the first died, and one
/// where the second will be born. Interpolation thus never shows an agent on its way between them.
class InstanceSlots {
 public:
  /// `agents` must outlive it.
  explicit InstanceSlots(std::span<const Manifest::Agent> agents);

  /// Call before each frame, in order. Hands slots over to the agents that are about to be born.
  void advance();

  /// By slot, the agent that it holds, or will hold first. Their poses may be updated.
  [[nodiscard]] std::vector<Manifest::Agent>& occupants() { return occupants_; }
  [[nodiscard]] bool has_reused_slots() const { return !handovers_.empty(); }

 private:
  struct Handover {
    const Manifest::Agent* agent;
    std::size_t slot;
  };

  std::vector<Manifest::Agent> occupants_;
  std::vector<Handover> handovers_;  ///< in order of birth
  std::size_t next_handover_ = 0;
  std::size_t next_frame_ = 0;
};

}  // namespace shoal::io::usd
