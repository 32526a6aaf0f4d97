// Steers around an axis, and onto a circle about it.

const int VARIANTS = 1;

struct Constants {
  vec3 center;
  Period period;
  vec3 axis;  // of unit length
  real radius;
  real slack;  // how far from the circle an agent is left alone
  real lead;   // the angle to aim inwards by, for each m/s, since steering lags
  real weight;
  Steering steering;
};

vec3 cross_axis(vec3 v, Constants rule) {
  return DIMENSIONS == 2 ? rule.axis.z * vec3(-v.y, v.x, 0.0) : cross(rule.axis, v);
}

vec3 acceleration(Agent self, Constants rule) {
  const vec3 offset = nearest_image(self.position - rule.center, rule.period);
  const vec3 radial = DIMENSIONS == 2 ? offset : perpendicular_part(offset, rule.axis);
  // On the axis itself, any outward direction will do.
  const vec3 outward = unit(select(is_zero(radial), cross_axis(self.heading, rule), radial));
  const vec3 tangent = cross_axis(outward, rule);
  const vec3 to_circle = rule.radius * outward - offset;
  const vec3 pull = (2.0 / rule.radius) * (to_circle - clamp_length(to_circle, rule.slack));
  const real lead = rule.lead * max(dot(self.velocity, tangent), 0.0);
  return rule.weight * steer_along(add_scaled(tangent + pull, -lead, outward), self, rule.steering);
}
