#include "core/sim/heroes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/spawning/free_space.hpp"
#include "core/model/spawning/spawn.hpp"
#include "core/model/step/step_input.hpp"

namespace shoal::core {
namespace {

/// What the path from a point runs into: an obstacle's label, the walls, or nothing.
std::string solid_on_path(const Scene& scene, const World& world, const CollisionWorld& obstacles,
                          const Vec3d& from, const Vec3d& to) {
  if (world.boundary == Boundary::kWalls && !world.contains(to)) return "the walls";
  const Vec3d move = world.minimum_image(to - from);
  if (CollisionWorld::is_in_sight(obstacles.view(), from, move)) return "";
  const Table* obstacle =
      FreeSpace(scene, obstacles).obstacle_touching(from + 0.5 * move, length(move));
  return obstacle != nullptr ? obstacle->label() : "an obstacle";
}

}  // namespace

HeroPose hero_pose_at(const Scene& scene, const Model& model, const ObstacleAnimator& animator,
                      const Species& hero, double time) {
  HeroPose pose = animator.hero_pose(scene, hero.table, time);
  pose.position = model.world.wrapped(pose.position);
  return pose;
}

void add_missing_heroes(const Model& model, State& state) {
  for (std::size_t id = 0; id < model.species.size(); ++id) {
    if (!model.species[id].is_hero || std::ranges::count(state.species, id) > 0) continue;
    State hero(state.dimensions, 1);
    hero.step = state.step;
    hero.id[0] = static_cast<std::uint32_t>(state.next_id++);
    hero.species[0] = static_cast<SpeciesId>(id);
    fit_columns(hero, model);
    append(state, hero);
  }
}

void place_heroes(const Scene& scene, const Model& model, const ObstacleAnimator& animator,
                  State& state) {
  const double time = model.timing.time_of_step(state.step);
  const double dt = model.timing.step;
  const PoseData poses(model);
  for (std::size_t i = 0; i < state.size() && model.has_heroes(); ++i) {
    const Species& species = model.species[state.species[i]];
    if (!species.is_hero) continue;
    const HeroPose now = hero_pose_at(scene, model, animator, species, time);
    const Vec3d next = hero_pose_at(scene, model, animator, species, time + dt).position;
    state.position.set(i, now.position);
    state.velocity.set(i, (1 / dt) * model.world.minimum_image(next - now.position));
    if (!state.heading.empty())
      state.heading.set(
          i, MotionData::Law().next_heading(state.heading.get(i), state.velocity.get(i)));
    if (state.phase.empty()) continue;
    PoseData::Law::Pose pose = poses.initial_pose(state.id[i], state.heading.get(i), poses.rule.up);
    if (now.orientation) pose = {now.orientation->axis, now.orientation->w, 0, pose.phase};
    set_pose(state, i, pose);
  }
}

void check_hero_paths(const Scene& scene, const Model& model, const ObstacleAnimator& animator,
                      double time, std::set<std::string>& notes) {
  const auto& keys = keys_of<SpeciesKeys>();
  for (const Species& species : model.species) {
    if (!species.is_hero) continue;
    const Table& table = scene.species()[species.table];
    const std::string start = table.message(
        table.is_set(keys.motion_target) ? keys.motion_target : keys.motion.node, "takes it into ");
    if (std::ranges::any_of(notes,
                            [&](const std::string& note) { return note.starts_with(start); }))
      continue;
    const auto at = [&](double when) {
      return hero_pose_at(scene, model, animator, species, when).position;
    };
    const std::string solid = solid_on_path(scene, model.world, animator.collision_world(),
                                            at(time), at(time + model.timing.step));
    if (solid.empty()) continue;
    notes.insert(fmt::format("{}{} at {:.2f} s, and nothing stops a hero; change its path", start,
                             solid, time));
  }
}

}  // namespace shoal::core
