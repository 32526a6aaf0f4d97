// Integration: how an agent moves once its behaviors have given it an acceleration.

/// A position or speed beyond this has diverged: its square would soon overflow a float.
const float MAX_MAGNITUDE = 1e15F;

/// The world's box. `high` itself lies outside a wrapping world, and `last` is the float below it.
struct Box {
  vec3 low;
  vec3 high;
  vec3 last;
  vec3 size;
};

/// The exponential moving average that replaces the acceleration under `smoothing`.
vec3 smooth_acceleration(vec3 average, vec3 acceleration, AgentParams params) {
  const vec3 next = add_scaled(params.response * acceleration, 1.0 - params.response, average);
  return select(is_zero(next), vec3(0.0), next);
}

/// The exact solution for drag over one step: the new velocity is decay·v + impulse·a.
struct DragFactors {
  real decay;
  real impulse;
};

DragFactors drag_factors(real drag, real dt) {
  DragFactors factors;
  factors.decay = exp(-drag * dt);
  factors.impulse = impulse_time(drag, dt);
  return factors;
}

/// In a step for which custom code has assigned the velocity, there is no drag.
DragFactors drag_unless(mask is_assigned, DragFactors factors, real dt) {
  factors.decay = select(is_assigned, real(1.0), factors.decay);
  factors.impulse = select(is_assigned, dt, factors.impulse);
  return factors;
}

vec3 within_speed_limits(vec3 free, Agent self) {
  const real speed = length(free);
  const real limited = clamp_between(speed, self.params.min_speed, self.params.max_speed);
  // Dividing by the speed keeps an overflow visible, as NaN, where a limit would hide it as 0.
  const vec3 scaled = (limited / speed + (speed - speed)) * free;  // NOLINT(misc-*)
  return select(is_zero(free), self.params.min_speed * self.heading, scaled);
}

/// Drag and the acceleration, and then the speed limits.
vec3 next_velocity(Agent self, vec3 acceleration, DragFactors drag) {
  return within_speed_limits(add_scaled(drag.decay * self.velocity, drag.impulse, acceleration),
                             self);
}

/// The fraction of `min_speed` that is lifted. It comes back over half a second.
real next_stopping(real stopping, Guidance guidance, real dt) {
  return max(max(min(guidance.stopping, 1.0), fma(-2.0, dt, stopping)), 0.0);
}

/// Moves an agent that has its `next_velocity`. With no guidance, that is all that it does.
Agent move_guided(Agent self, Guidance guidance, real dt) {
  // Contacts are solved side by side, so their full sum would overshoot.
  const real share = 1.0 / max(max(sqrt(guidance.contacts), 0.25 * guidance.contacts), 1.0);
  const vec3 steered = add_scaled((1.0 / max(guidance.control, 1.0)) * guidance.velocity,
                                  max(1.0 - guidance.control, 0.0), self.velocity);
  const vec3 velocity = add_scaled(steered, share, guidance.impulse);
  self.position = add_scaled(add_scaled(self.position, dt, velocity), share, guidance.displacement);
  const mask is_guided = guidance.control + guidance.contacts > 0.0 || !is_zero(guidance.velocity);
  self.velocity = select(is_guided, within_speed_limits(velocity, self), self.velocity);
  return self;
}

/// A small random displacement for an agent that coincides with a neighbor, since no law can
/// separate them. It is 1% of the radius, and at least large enough to change a float position.
vec3 jitter(Agent self, BitPair key, bits id, bits step) {
  const BitPair draw = random_bits(key, id, step);
  const real depth = to_uniform(random_bits(key, draw.first, draw.second).first);
  const vec3 direction = vec3(to_uniform(draw.first), to_uniform(draw.second), depth) - vec3(0.5);
  return max(0.01 * self.params.radius, fma(length(self.position), 1e-6, 1e-6)) * direction;
}

real wrap_axis(real x, real low, real last, real size) {
  const real inside = clamp_between(fma(-floor((x - low) / size), size, x), low, last);
  return select(x < low || x > last, inside, x);
}

mask is_outside(vec3 p, Box box) {
  const mask outside_xy =
      p.x < box.low.x || p.x > box.last.x || p.y < box.low.y || p.y > box.last.y;
  return DIMENSIONS == 2 ? outside_xy : outside_xy || p.z < box.low.z || p.z > box.last.z;
}

vec3 wrap(vec3 p, Box box) {
  return vec3(wrap_axis(p.x, box.low.x, box.last.x, box.size.x),
              wrap_axis(p.y, box.low.y, box.last.y, box.size.y),
              wrap_axis(p.z, box.low.z, box.last.z, box.size.z));
}

/// How many times `wrap` has taken the side of the box off each coordinate.
vec3 images_between(vec3 unwrapped, vec3 wrapped, Box box) {
  const vec3 shift = unwrapped - wrapped;
  return vec3(floor(shift.x / box.size.x + 0.5), floor(shift.y / box.size.y + 0.5),
              floor(shift.z / max(box.size.z, 1e-20) + 0.5));
}

struct AxisMotion {
  real position;
  real velocity;
};

/// Each pair of walls acts on one axis alone, so an agent that meets one slides along it.
AxisMotion collide_on_axis(real x, real velocity, real low, real high, AgentParams params) {
  const real margin = min(params.radius, 0.5 * (high - low));
  const real overshoot = x - clamp_between(x, low + margin, high - margin);
  const mask hit = overshoot * velocity > 0.0;
  AxisMotion motion;
  motion.position = clamp_between(x - zero_unless(hit, (1.0 + params.bounce) * overshoot),
                                  low + margin, high - margin);
  motion.velocity = select(hit, -params.bounce * velocity, velocity);
  return motion;
}

Agent collide_with_walls(Agent self, Box box) {
  const vec3 p = self.position;
  const vec3 v = self.velocity;
  const AxisMotion x = collide_on_axis(p.x, v.x, box.low.x, box.high.x, self.params);
  const AxisMotion y = collide_on_axis(p.y, v.y, box.low.y, box.high.y, self.params);
  const AxisMotion z = collide_on_axis(p.z, v.z, box.low.z, box.high.z, self.params);
  self.position = vec3(x.position, y.position, z.position);
  self.velocity = vec3(x.velocity, y.velocity, z.velocity);
  return self;
}

/// The velocity after contacts, which leave an agent no slower than its minimum speed. It slides on
/// at that speed or, if it was stopped dead, turns back. `free` is the agent as it would have been
/// without them, and `from` is where it began the step.
vec3 keep_moving(Agent self, Agent free, vec3 from, real dt) {
  const real min_speed = self.params.min_speed;
  const real speed = length(self.velocity);
  const mask is_held = !is_zero(self.position - free.position) &&
                       length(self.position - from) < 0.01 * min_speed * dt;
  const mask is_stopped = speed < 0.01 * min_speed || (is_held && self.params.bounce <= 0.0);
  const vec3 direction = unit(select(is_stopped, vec3(0.0) - free.velocity, self.velocity));
  return select(is_stopped || speed < 0.999 * min_speed, min_speed * direction, self.velocity);
}

/// The direction of travel. An agent at rest keeps its heading.
vec3 next_heading(vec3 heading, vec3 velocity) {
  return select(is_zero(velocity), heading, unit(velocity));
}

/// Whether the agent's lifespan ends in this step, allowing for rounding error.
mask dies(Agent self, real dt) { return (self.age + dt) * 1.0000004 >= self.params.lifespan; }

/// Whether the agent has not diverged. False for NaN.
mask is_bounded(Agent self) {
  return add_dot(dot(self.position, self.position), self.velocity, self.velocity) <
         MAX_MAGNITUDE * MAX_MAGNITUDE;
}
