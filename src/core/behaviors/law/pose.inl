// An agent's orientation and animation phase. These never affect its motion, and are 3D even in a
// 2D world.

/// `axis` and `w` are the orientation quaternion. A model's +z is forward and its +y is up.
struct Pose {
  vec3 axis;
  real w;
  real sway;  // the smoothed horizontal acceleration towards its local +x
  real phase;  // of the animation cycle, from 0 to 1
};

/// A species' animation parameters.
struct Gait {
  real banking;
  real stride;  // meters per cycle; 0 for three body lengths
};

/// Shared by all agents. Limits are tangents of half the angle that one step allows.
struct PoseRule {
  vec3 sky;
  real dt;
  real most_turn;
  real most_roll;
  real sway_response;
  real roll_response;
};

vec3 turned(Pose pose, vec3 v) {
  const vec3 twice = 2.0 * cross(pose.axis, v);
  return add_scaled(v, pose.w, twice) + cross(pose.axis, twice);
}

/// `turn` is an axis times the tangent of half the angle (a Gibbs vector). Small turns never flip
/// the quaternion's sign.
Pose turn_by(Pose pose, vec3 turn) {
  const vec3 axis = add_scaled(pose.axis, pose.w, turn) + cross(turn, pose.axis);
  const real w = pose.w - dot(turn, pose.axis);
  const real scale = 1.0 / sqrt(add_dot(w * w, axis, axis));
  pose.axis = scale * axis;
  pose.w = scale * w;
  return pose;
}

/// Rotates the forward axis towards `heading` by the shortest arc. A reversal is a yaw, not a loop.
Pose point_nose(Pose pose, vec3 heading, PoseRule rule) {
  const vec3 nose = turned(pose, vec3(0.0, 0.0, 1.0));
  const vec3 back = turned(pose, vec3(0.0, 1.0, 0.0));
  const vec3 sine = cross(nose, heading);
  const real cosine = dot(nose, heading);
  const vec3 about = select(dot(sine, back) < 0.0, -rule.most_turn, rule.most_turn) * back;
  const vec3 shortest = cap((1.0 / (1.0 + max(cosine, -0.5))) * sine, rule.most_turn);
  return turn_by(pose, select(cosine < -0.5, about, shortest));
}

/// Rolls the up axis towards `lift`. In a vertical climb the lift has no component across the body,
/// so the roll is unchanged.
Pose roll(Pose pose, vec3 lift, PoseRule rule) {
  const vec3 nose = turned(pose, vec3(0.0, 0.0, 1.0));
  const vec3 back = turned(pose, vec3(0.0, 1.0, 0.0));
  const vec3 wanted = across(unit(lift), nose);
  const real sine = dot(cross(back, wanted), nose);
  // The roll rate saturates past 90 degrees, so that an agent cannot rest upside down.
  const real hardest = select(sine < 0.0, -length(wanted), length(wanted));
  const real pull = 0.5 * rule.roll_response * select(dot(back, wanted) < 0.0, hardest, sine);
  return turn_by(pose, clamp_between(pull, -rule.most_roll, rule.most_roll) * nose);
}

/// `self` is the agent after the step.
Pose next_pose(Pose pose, Agent self, vec3 earlier, Gait gait, PoseRule rule) {
  const vec3 side = cross(rule.sky, self.heading);
  // The clamp keeps a collision with a wall from counting as a turn.
  const real sideways = dot(self.velocity - earlier, side) / rule.dt;
  const real sway = clamp_between(sideways, -3.0 * GRAVITY, 3.0 * GRAVITY);
  pose.sway = fma(rule.sway_response, sway - pose.sway, pose.sway);
  pose.sway = keep(abs(pose.sway) > 1e-20, pose.sway);

  pose = point_nose(pose, self.heading, rule);
  pose = roll(pose, add_scaled(GRAVITY * rule.sky, gait.banking * pose.sway, side), rule);

  const real stride = select(gait.stride > 0.0, gait.stride, max(6.0 * self.traits.radius, 1e-6));
  const real phase = fma(length(self.velocity), rule.dt / stride, pose.phase);
  pose.phase = phase - floor(phase);
  return pose;
}
