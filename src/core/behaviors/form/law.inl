// Takes each agent to a point of its own, and holds it there. `points` holds each one's position
// and then its velocity. An agent's `progress` is the number of its point, counted from 1, or 0 if
// it has none. The host chooses those; see sim/formation.

#include "core/behaviors/law/arrival.inl"

const int VARIANTS = 1;

struct Constants {
  real count;  // of points
  Period period;
  real weight;
  Steering steering;
  real dt;
};

struct Sums {
  vec3 offset;
  vec3 velocity;
  real number;
};

Sums scan_points(Agent self, Constants rule) {
  Sums goal;
  goal.number = zero_unless(self.progress >= 1.0 && self.progress <= rule.count, self.progress);
  goal.offset = vec3(0.0);
  goal.velocity = vec3(0.0);
  if (point_count == 0) return goal;
  const bits index = to_bits(max(goal.number - 1.0, 0.0)) << 1;
  goal.offset = nearest_image(point_at(index) - self.position, rule.period);
  goal.velocity = point_at(index + bits(1U));
  return goal;
}

real next_progress(Sums goal, Constants rule) { return goal.number; }

vec3 acceleration(Sums goal, Agent self, Constants rule) { return vec3(0.0); }

Guidance guidance(Sums goal, Agent self, Constants rule) {
  const real limit = rule.steering.max_steer;
  const vec3 desired =
      goal.velocity +
      arrival_velocity(goal.offset, self, cruise_speed(self, rule.steering), 0.4 * limit, rule.dt);
  const vec3 change =
      tracking_change(clamp_length(desired, self.params.max_speed), self.velocity, limit, rule.dt);
  Guidance result = no_guidance();
  result.control = zero_unless(goal.number > 0.0, rule.weight);
  result.velocity = result.control * (self.velocity + change);
  result.stopping = min(4.0 * result.control, 1.0);
  return result;
}
