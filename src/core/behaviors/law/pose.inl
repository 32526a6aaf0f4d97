// An agent's orientation and animation phase. These never affect its motion, and are 3D even in a
// 2D world.

#include "core/behaviors/law/variation.inl"

/// `axis` and `w` are the orientation quaternion. A model's +z is forward and its +y is up.
struct Pose {
  vec3 axis;
  real w;
  real sway;   // the smoothed horizontal acceleration towards its local +x
  real phase;  // of the animation cycle, from 0 to 1
};

/// A species' animation parameters.
struct Gait {
  real banking;
  ScaledLength stride;  // meters per cycle
  ScaledLength walk_stride;
  real cruise_speed;  // if its wingbeats follow its effort, and otherwise 0
  real is_posed;      // 1 for a hero that takes the orientation below
  vec3 axis;
  real w;
};

/// Shared by all agents. Limits are tangents of half the angle that one step allows.
struct PoseConstants {
  vec3 up;
  real dt;
  real max_turn;
  real max_roll;
  real turn_response;
  real sway_response;
  real roll_response;
  RngState variation;
};

vec3 rotate_vector(Pose pose, vec3 v) {
  const vec3 twice = 2.0 * cross(pose.axis, v);
  return add_scaled(v, pose.w, twice) + cross(pose.axis, twice);
}

/// `turn` is an axis times the tangent of half the angle (a Gibbs vector). Small turns never flip
/// the quaternion's sign.
Pose rotate_pose(Pose pose, vec3 turn) {
  const vec3 axis = add_scaled(pose.axis, pose.w, turn) + cross(turn, pose.axis);
  const real w = pose.w - dot(turn, pose.axis);
  const real scale = 1.0 / sqrt(add_dot(w * w, axis, axis));
  pose.axis = scale * axis;
  pose.w = scale * w;
  return pose;
}

/// Relaxes the forward axis towards `heading` by the shortest arc, which filters out the jitter of
/// steering. A reversal is a yaw, not a loop.
Pose align_forward(Pose pose, vec3 heading, PoseConstants rule) {
  const vec3 forward = rotate_vector(pose, vec3(0.0, 0.0, 1.0));
  const vec3 up = rotate_vector(pose, vec3(0.0, 1.0, 0.0));
  const vec3 sine = cross(forward, heading);
  const real cosine = dot(forward, heading);
  const vec3 u_turn = select(dot(sine, up) < 0.0, -rule.max_turn, rule.max_turn) * up;
  const vec3 shortest =
      clamp_length((rule.turn_response / (1.0 + max(cosine, -0.5))) * sine, rule.max_turn);
  return rotate_pose(pose, select(cosine < -0.5, u_turn, shortest));
}

/// Rolls the up axis towards `lift`. In a vertical climb the lift has no component across the body,
/// so the roll is unchanged.
Pose roll(Pose pose, vec3 lift, PoseConstants rule) {
  const vec3 forward = rotate_vector(pose, vec3(0.0, 0.0, 1.0));
  const vec3 up = rotate_vector(pose, vec3(0.0, 1.0, 0.0));
  const vec3 wanted = perpendicular_part(unit(lift), forward);
  const real sine = dot(cross(up, wanted), forward);
  // The roll rate saturates past 90 degrees, so that an agent cannot rest upside down.
  const real saturated = select(sine < 0.0, -length(wanted), length(wanted));
  const real pull = 0.5 * rule.roll_response * select(dot(up, wanted) < 0.0, saturated, sine);
  return rotate_pose(pose, clamp_between(pull, -rule.max_roll, rule.max_roll) * forward);
}

/// A hero's orientation, with the sign that is nearest to its last.
Pose take_orientation(Pose pose, Gait gait) {
  const mask is_posed = gait.is_posed > 0.0;
  const real sense = select(add_dot(pose.w * gait.w, pose.axis, gait.axis) < 0.0, real(-1.0), 1.0);
  pose.axis = select(is_posed, sense * gait.axis, pose.axis);
  pose.w = select(is_posed, sense * gait.w, pose.w);
  return pose;
}

/// `self` is the agent after the step. It turns its back to `up`, and banks from there.
Pose orient(Pose pose, Agent self, vec3 previous_velocity, vec3 up, Gait gait, PoseConstants rule) {
  const vec3 side = cross(rule.up, self.heading);
  // The clamp keeps a collision with a wall from counting as a turn.
  const real sideways = dot(self.velocity - previous_velocity, side) / rule.dt;
  const real sway = clamp_between(sideways, -3.0 * GRAVITY, 3.0 * GRAVITY);
  pose.sway = fma(rule.sway_response, sway - pose.sway, pose.sway);
  pose.sway = zero_unless(abs(pose.sway) > 1e-20, pose.sway);
  pose = align_forward(pose, self.heading, rule);
  pose = roll(pose, add_scaled(GRAVITY * up, gait.banking * pose.sway, side), rule);
  if (any(gait.is_posed > 0.0)) pose = take_orientation(pose, gait);
  return pose;
}

/// Plays the cycle once for each `stride` of travel at `speed`.
Pose advance_phase(Pose pose, real speed, real stride, PoseConstants rule) {
  const real phase = fma(speed, rule.dt / max(stride, 1e-6), pose.phase);
  pose.phase = phase - floor(phase);
  return pose;
}

/// For a scene with one clip. clips.inl has the rest.
Pose next_pose(Pose pose, Agent self, vec3 previous_velocity, Gait gait, PoseConstants rule) {
  return advance_phase(orient(pose, self, previous_velocity, rule.up, gait, rule),
                       length(self.velocity),
                       length_of(gait.stride, self.params.radius, rule.variation, self.id), rule);
}
