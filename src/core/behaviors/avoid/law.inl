// Steers along the first clear direction, as in Sebastian Lague's boids.

const int VARIANTS = 1;

struct Constants {
  real weight;
  Steering steering;
};

vec3 acceleration(vec3 direction, Agent self, Constants rule) {
  return rule.weight * steer_along(direction, self, rule.steering);
}
