#include "core/sim/behavior_scheduler.hpp"

#include <algorithm>

#include "core/model/compile/compile_behaviors.hpp"

namespace shoal::core {
namespace {

bool have_same_tables(const LawData& a, const LawData& b) {
  return a.radii == b.radii && a.pair_fields == b.pair_fields && a.points == b.points;
}

}  // namespace

StepInput& BehaviorScheduler::prepare_step(const Scene& scene, const Model& model,
                                           const ObstacleAnimator& animator, double time) {
  const TargetFinder find_target = [&](std::size_t k) {
    return animator.target_position(scene, k, time);
  };
  laws_.resize(model.behaviors.size());
  std::vector<ActiveBehavior> active_behaviors;
  for (std::size_t k = 0; k < model.behaviors.size(); ++k) {
    const Behavior& behavior = model.behaviors[k];
    const double fade = behavior.time_range.weight(time);
    if (fade == 0) continue;
    if (behavior.is_time_varying) {
      LawData law = prepare_law(scene, model, behavior, time, find_target);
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
  return input_;
}

}  // namespace shoal::core
