#pragma once

#include <set>

#include "core/model/spawning/spawn.hpp"
#include "core/model/step/pose_data.hpp"
#include "core/sim/behavior_files.hpp"
#include "core/sim/obstacle_animator.hpp"

namespace shoal::core {

/// What the search for perches, ground and formations reads.
struct SiteContext {
  const Scene& scene;
  const Model& model;
  const ObstacleAnimator& animator;
  const SurfaceSamplers& spawn_meshes;  ///< by [[species]]
  const BehaviorFiles& files;
  const ThreadPool& workers;

  [[nodiscard]] const Table& table_of(const Behavior& behavior) const {
    return scene.behaviors()[behavior.table];
  }
  [[nodiscard]] RandomKey key_of(const Behavior& behavior) const {
    return {model.world.seed, "sites of " + behavior.name};
  }
  /// The largest radius among its actors.
  [[nodiscard]] double radius_of(const Behavior& behavior) const {
    double radius = 0;
    for (const SpeciesId id : behavior.actors)
      radius = std::max(radius, model.species[id].radius.high);
    return radius;
  }
  /// The indices in the state of its actors, in id order.
  [[nodiscard]] std::vector<std::uint32_t> actors_in(const State& state,
                                                     const Behavior& behavior) const {
    std::vector<bool> is_actor(model.species.size());
    for (const SpeciesId id : behavior.actors) is_actor[id] = true;
    std::vector<std::uint32_t> indices;
    for (const std::uint32_t i : id_order(state, workers)) {
      if (is_actor[state.species[i]]) indices.push_back(i);
    }
    return indices;
  }
};

/// Fisher-Yates, as `std::shuffle` differs between standard libraries.
template <class T>
void shuffle_portably(std::vector<T>& items, Random random) {
  for (std::size_t k = items.size(); k > 1; --k)
    std::swap(items[k - 1],
              items[static_cast<std::size_t>(random.uniform() * static_cast<double>(k))]);
}

}  // namespace shoal::core
