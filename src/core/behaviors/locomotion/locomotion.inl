// The part of a step that perches, walks or places a hero. It comes after the behaviors have moved
// an agent, and before the sweep against the obstacles. It is for one agent at a time, in the
// subset common to C++ and GLSL, and reads `world` and `locomotion`.

// Each needs those before it.
// clang-format off
#include "core/geometry/query/nearest.inl"
#include "core/behaviors/law/alarm.inl"
#include "core/behaviors/locomotion/mover.inl"
#include "core/behaviors/locomotion/perching.inl"
#include "core/behaviors/locomotion/walking.inl"
// clang-format on

/// `self` is the agent before the step, and `support` is that of its `Guidance`.
Mover locomote(Mover mover, Agent self, int species, real support, bits step, real dt) {
  const LocomotionRule rule = locomotion.rules.at[species];
  if (rule.kind == LOCOMOTION_HERO) {
    const vec3 move = shortest_offset(vec3(rule.position) - self.position);
    const bool jumps = length(move) > 0.1 * length(vec3(world.high) - vec3(world.low));
    mover.position = vec3(rule.position);
    mover.velocity = jumps ? self.velocity : (1.0 / dt) * move;
    mover.heading = next_heading(self.heading, mover.velocity);
    mover.is_steered = true;
    mover.is_placed = true;
    return mover;
  }
  if (support >= 0.5 && rule.kind == LOCOMOTION_WALK) return walk(mover, self, rule, dt);
  if (mover.state == STATE_WALKING) mover.support = 0.0;  // its anchor is no spot
  if (rule.kind == LOCOMOTION_PERCH && has_support(mover, rule)) {
    mover = follow_surface(mover, self, rule);
    if (support >= 0.5 && wants_to_perch(self, rule)) return perch(mover, self, rule, step, dt);
  }
  return fly_free(mover, self, rule, dt);
}

/// Whether `min_speed` is to be lifted, so that it comes back by degrees after a take-off.
bool is_on_approach_or_perch(Mover mover) {
  return mover.state == STATE_LANDING || mover.state == STATE_PERCHED;
}
