// A uniform acceleration, such as gravity.

const int VARIANTS = 1;

struct Constants {
  vec3 value;
};

vec3 acceleration(Agent self, Constants rule) { return rule.value; }
