#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/model/spawning/spawn.hpp"
#include "core/sim/obstacle_animator.hpp"

/// Moves agents to the nearest free space when an obstacle has left them no room. None crosses a
/// still obstacle or a wall on the way.
namespace shoal::core {

struct EjectionContext {
  const Scene& scene;
  const Model& model;
  const SurfaceSamplers& spawn_meshes;  ///< by [[species]]
  const ObstacleChange& change;
  const State& state;
  const ThreadPool& workers;
};

struct Ejection {
  std::size_t index;  ///< into the state
  Vec3d position;
};

/// For the agents that obstacles were teleported over. `notes` gets `FreeSpace::room_notes`.
std::vector<Ejection> eject_covered(const EjectionContext& context, std::set<std::string>& notes);
/// For the agents with these ids, which moving obstacles pinched in the last step.
std::vector<Ejection> eject_pinched(const EjectionContext& context, std::vector<std::uint32_t> ids);

}  // namespace shoal::core
