#include "core/sim/behavior_scheduler.hpp"

#include <algorithm>

#include "core/model/compile/compile_behaviors.hpp"
#include "core/sim/heroes.hpp"

namespace shoal::core {
namespace {

bool have_same_tables(const LawData& a, const LawData& b) {
  return a.radii == b.radii && a.pair_fields == b.pair_fields && a.points == b.points &&
         a.shared_points == b.shared_points && a.obstacles == b.obstacles;
}

/// A disabled obstacle carries nothing, and no agent is given a place on it.
Support support_of(const KinematicBody* body, bool any_has_moved) {
  if (body == nullptr) return {};
  const Affine after = DecomposedTransform(body->after).composed();
  const bool moves = body->before != body->after;
  const DecomposedTransform before(body->before);
  // The sizes of these two are no part of their transforms.
  const bool may_resize =
      any_has_moved && (body->shape.kind == SHAPE_CAPSULE || body->shape.kind == SHAPE_TORUS);
  const bool is_scaled =
      length(before.scale - DecomposedTransform(after).scale) > 1e-9 * length(before.scale);
  return {.to_world = to_axes(after),
          .to_local = to_axes(after.inverse()),
          .displacement =
              to_axes(moves ? displacement_between(before.composed(), after) : Affine{.axes = {}}),
          .resizes = may_resize || is_scaled ? 1 : 0};
}

LocomotionInput make_locomotion(const Model& model, const ObstacleAnimator& animator,
                                std::span<const ActiveBehavior> behaviors) {
  constexpr double kSecondsPerLook = 1.0 / 15;
  constexpr float kTakeOffAcceleration = 14;  // for birds whose `perch` has ended
  LocomotionInput input{
      .rules = std::vector(model.species.size(), LocomotionRule{.max_steer = kTakeOffAcceleration}),
      .obstacles_move = animator.has_moved(),
      .steps_per_look =
          static_cast<int>(std::clamp(kSecondsPerLook / model.timing.step, 1.0, 1e6))};
  for (const ActiveBehavior& active : behaviors) {
    if (!active.law->locomotion) continue;
    LocomotionRule rule = *active.law->locomotion;
    rule.first_support = static_cast<int>(input.supports.size());
    rule.support_count = static_cast<int>(active.law->obstacles.size());
    for (const int obstacle : active.law->obstacles) {
      input.supports.push_back(support_of(animator.find_body(obstacle), input.obstacles_move));
      input.obstacles.push_back(obstacle);
    }
    for (const SpeciesId species : active.behavior->actors) input.rules[species] = rule;
  }
  return input;
}

/// `time` is the end of the step.
void pose_heroes(const Scene& scene, const Model& model, const ObstacleAnimator& animator,
                 double time, LocomotionInput& locomotion, SpeciesData& species) {
  for (std::size_t id = 0; id < model.species.size(); ++id) {
    if (!model.species[id].is_hero) continue;
    const HeroPose pose = hero_pose_at(scene, model, animator, model.species[id], time);
    locomotion.rules[id] = {.kind = LOCOMOTION_HERO, .position = to_vec3(pose.position)};
    if (!pose.orientation) continue;
    PoseData::Law::Gait& gait = species.poses.gaits[id];
    gait.is_posed = 1;
    gait.axis = pose.orientation->axis;
    gait.w = pose.orientation->w;
  }
}

}  // namespace

StepInput& BehaviorScheduler::prepare_step(const Scene& scene, const Model& model,
                                           const ObstacleAnimator& animator, double time,
                                           const AssetFinder& find_assets) {
  const TargetFinder find_target = animator.target_finder(scene);
  laws_.resize(model.behaviors.size());
  std::vector<ActiveBehavior> active_behaviors;
  for (std::size_t k = 0; k < model.behaviors.size(); ++k) {
    const Behavior& behavior = model.behaviors[k];
    const double fade = behavior.time_range.weight(time);
    if (fade == 0) continue;
    if (behavior.is_time_varying) {
      LawData law = prepare_law(scene, model, behavior, time, find_target, find_assets(behavior));
      if (!have_same_tables(law, laws_[k])) ++input_.revision;
      laws_[k] = std::move(law);
    }
    active_behaviors.push_back(
        {&behavior, behavior.is_time_varying ? &laws_[k] : &behavior.law, fade});
  }
  if (!std::ranges::equal(active_behaviors, input_.behaviors, {}, &ActiveBehavior::behavior,
                          &ActiveBehavior::behavior))
    ++input_.revision;
  input_.behaviors = std::move(active_behaviors);
  input_.collision_world = animator.collision_world().view();
  const bool has_heroes = model.has_heroes();
  auto species = has_heroes || model.has_keyframed_species()
                     ? std::make_shared<SpeciesData>(model, time)
                     : nullptr;
  auto locomotion =
      has_heroes || model.has_states()
          ? std::make_shared<LocomotionInput>(make_locomotion(model, animator, input_.behaviors))
          : nullptr;
  if (has_heroes)
    pose_heroes(scene, model, animator, time + model.timing.step, *locomotion, *species);
  input_.species = std::move(species);
  input_.locomotion = std::move(locomotion);
  return input_;
}

}  // namespace shoal::core
