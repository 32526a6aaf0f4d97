// The pose of an agent that glides, perches or walks: its effort, and the weights of its clips.

#include "core/behaviors/law/pose.inl"

/// `fly` has the weight that the first three leave.
struct Clips {
  real glide;
  real rest;
  real walk;
  real effort;  // smoothed, from 0 in a steep descent to 1 at take-off
  real burst;   // its place in a cycle of flapping and then gliding, from 0 to 1
};

struct Animation {
  Pose pose;
  Clips clips;
};

/// A linear cross-fade that takes `seconds` in all.
real fade_towards(real weight, mask is_on, real seconds, real dt) {
  return clamp_between(weight + select(is_on, dt, -dt) / seconds, 0.0, 1.0);
}

/// It follows the power that a climb or a gain of speed takes. Slow flight is hard work too.
real next_effort(real effort, Agent self, vec3 previous_velocity, real slowness, Gait gait,
                 PoseConstants rule) {
  const float LEVEL_FLIGHT = 0.42F;
  const real climb = dot(self.velocity - previous_velocity, self.heading) / (GRAVITY * rule.dt) +
                     dot(self.velocity, rule.up) / max(gait.cruise_speed, 1e-9);
  const real needed = clamp_between(max(fma(1.6, climb, LEVEL_FLIGHT), 4.0 * slowness), 0.0, 1.0);
  const real next = fma(rule.sway_response, needed - effort, effort);
  return zero_unless(next > 1e-20, next);
}

/// `normal` is that of the surface under an agent that is walking.
Animation next_animation(Animation now, Agent self, vec3 previous_velocity, real state, vec3 normal,
                         Gait gait, PoseConstants rule) {
  const mask walks = state > STATE_PERCHED;
  const mask flies = state < STATE_PERCHED;
  const mask has_effort = gait.cruise_speed > 0.0;
  const real speed = length(self.velocity);
  const real slowness = max(1.0 - speed / max(0.55 * gait.cruise_speed, 1e-9), 0.0);

  Clips clips = now.clips;
  clips.effort = next_effort(clips.effort, self, previous_velocity, slowness, gait, rule);
  const real timing = variation_of(rule.variation, self.id).timing;
  const real burst = clips.burst + rule.dt / fma(1.8, timing, 2.2);
  clips.burst = burst - floor(burst);
  const real place = fma(64.0, timing, clips.burst);
  const mask glides = has_effort && flies && place - floor(place) > (clips.effort - 0.1) / 0.55;
  clips.glide = fade_towards(clips.glide, glides, select(glides, real(0.3), 0.15), rule.dt);
  clips.rest = fade_towards(clips.rest, !flies && !walks, select(flies, real(0.18), 0.4), rule.dt);
  clips.walk = fade_towards(clips.walk, walks, 0.2, rule.dt);

  // A bird that hovers holds its nose a little up, whichever way it drifts.
  const real hovering = zero_unless(has_effort && state < STATE_LANDING, slowness);
  const vec3 hover_heading = add_scaled(cross(side_axis(self.heading, rule.up), rule.up),
                                        0.4 * (1.0 - abs(rule.up.z)), rule.up);
  self.heading = unit(add_scaled(self.heading, hovering, hover_heading - self.heading));
  gait.banking = zero_unless(flies, gait.banking);

  const real beat = select(has_effort, gait.cruise_speed * fma(0.7, clips.effort, 0.7), speed);
  const real stride = length_of(gait.stride, self.params.radius, rule.variation, self.id);
  const real pace = length_of(gait.walk_stride, self.params.radius, rule.variation, self.id);
  Animation next;
  next.clips = clips;
  next.pose = advance_phase(
      orient(now.pose, self, previous_velocity, select(walks, normal, rule.up), gait, rule),
      select(walks, speed, beat * (1.0 - clips.rest)), select(walks, pace, stride), rule);
  return next;
}
