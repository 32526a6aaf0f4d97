// Wander (Reynolds 1999): steers for a point that drifts over a sphere ahead of the agent.

const int VARIANTS = 1;

struct Constants {
  real distance;
  real radius;
  real vertical;
  real weight;
  Steering steering;
  RngState rng;  // of the drift's own time
};

real drift(RngState rng, real axis, bits id) {
  rng.second_key = abs(rng.second_key - axis);
  return smooth_noise(rng, id) - 0.5;
}

vec3 acceleration(Agent self, Constants rule) {
  const vec3 direction =
      vec3(drift(rule.rng, 0.0, self.id), rule.vertical * drift(rule.rng, 1.0, self.id),
           zero_unless(rule.steering.is_planar < 1.0, drift(rule.rng, 2.0, self.id)));
  const vec3 desired = add_scaled(rule.distance * self.heading, rule.radius, unit(direction));
  // With less `vertical`, a climb or a dive also levels out.
  return rule.weight *
         steer_along(vec3(desired.x, fma(0.5, rule.vertical, 0.5) * desired.y, desired.z), self,
                     rule.steering);
}
