// Path following (Reynolds 1999) along a polyline. `points` holds each segment's start and unit
// direction, and then the end of the path.

const int VARIANTS = 1;

struct Constants {
  real radius;
  real lead;     // in seconds; it matches the lag of the steering
  real is_open;  // 1 if the path has an end to gather at
  real weight;
  Steering steering;
};

vec3 acceleration(Agent self, Constants rule) {
  const vec3 soon = add_scaled(self.position, rule.lead, self.velocity);
  const real reach = fma(rule.lead, length(self.velocity), rule.radius);

  // Find the nearest segment. Segments aligned with the heading count as nearer, so that an agent
  // stays on its own branch where the path crosses itself.
  real least = 1e37;
  vec3 to_path = vec3(0.0);
  vec3 onward = vec3(0.0);
  for (int k = 0; k + 2 < point_count; k += 2) {
    const vec3 start = vec3(points[k]) - soon;
    const vec3 way = vec3(points[k + 1]);
    const real extent = dot(way, vec3(points[k + 2]) - vec3(points[k]));
    const real along = -dot(start, way);
    const vec3 offset = add_scaled(start, clamp_between(along, 0.0, extent), way);
    const real score = add_dot(-reach * reach * dot(self.heading, way), offset, offset);
    const mask better = score < least;
    least = min(score, least);
    to_path = select(better, offset, to_path);
    onward = select(better, way, onward);
  }

  // Past the end of an open path, an agent turns back. It aims slightly to one side, or an agent
  // that cannot slow down would never turn around.
  const vec3 to_end = vec3(points[point_count - 1]) - soon;
  const mask is_past = rule.is_open > 0.0 && length(to_end) < 1.001 * length(to_path);
  const vec3 back = add_scaled(unit(to_end), 0.4, level_side(to_end, sky_of(DIMENSIONS)));
  const vec3 pull = (1.0 / reach) * (to_path - cap(to_path, 0.5 * rule.radius));
  return rule.weight * pursue(select(is_past, back, onward + pull), self, rule.steering);
}
