// Steers around an axis, and onto a circle about it.

const int VARIANTS = 1;

struct Constants {
  vec3 center;
  vec3 axis;  // of unit length
  real radius;
  real slack;  // how far from the circle an agent is left alone
  real lead;   // the angle to aim inwards by, for each m/s, since steering lags
  real weight;
  Steering steering;
};

vec3 round_axis(vec3 v, Constants rule) {
  return DIMENSIONS == 2 ? rule.axis.z * vec3(-v.y, v.x, 0.0) : cross(rule.axis, v);
}

vec3 acceleration(Agent self, Constants rule) {
  const vec3 offset = self.position - rule.center;
  const vec3 level = DIMENSIONS == 2 ? offset : across(offset, rule.axis);
  // On the axis itself, any outward direction will do.
  const vec3 outward = unit(select(is_zero(level), round_axis(self.heading, rule), level));
  const vec3 onward = round_axis(outward, rule);
  const vec3 to_circle = rule.radius * outward - offset;
  const vec3 pull = (2.0 / rule.radius) * (to_circle - cap(to_circle, rule.slack));
  const real lead = rule.lead * max(dot(self.velocity, onward), 0.0);
  return rule.weight * pursue(add_scaled(onward + pull, -lead, outward), self, rule.steering);
}
