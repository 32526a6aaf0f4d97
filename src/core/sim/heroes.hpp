#pragma once

#include <set>

#include "core/model/state/state.hpp"
#include "core/sim/obstacle_animator.hpp"

namespace shoal::core {

/// Where a hero is at `time`, within the box of a wrapping world.
HeroPose hero_pose_at(const Scene& scene, const Model& model, const ObstacleAnimator& animator,
                      const Species& hero, double time);

/// Puts the heroes among a run's first agents on their paths.
void place_heroes(const Scene& scene, const Model& model, const ObstacleAnimator& animator,
                  State& state);

/// Adds a note, once for each hero, if its path meets a solid in the step that starts at `time`.
void check_hero_paths(const Scene& scene, const Model& model, const ObstacleAnimator& animator,
                      double time, std::set<std::string>& notes);

/// For a state from a file, which need not list them.
void add_missing_heroes(const Model& model, State& state);

}  // namespace shoal::core
