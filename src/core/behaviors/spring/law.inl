// Hooke's law, towards a fixed point.

const int VARIANTS = 1;

struct Constants {
  real stiffness;
  vec3 point;
  Period period;
};

vec3 acceleration(Agent self, Constants rule) {
  return rule.stiffness * nearest_image(rule.point - self.position, rule.period);
}
