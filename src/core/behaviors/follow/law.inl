// Path following (Reynolds 1999) along a polyline. `points` holds each segment's start and unit
// direction, and then the end of the path.

const int VARIANTS = 1;

struct Constants {
  real radius;
  real look_ahead_time;  // in seconds; it matches the lag of the steering
  real is_open;          // 1 if the path has an end to gather at
  real weight;
  Steering steering;
};

vec3 acceleration(Agent self, Constants rule) {
  const vec3 predicted = add_scaled(self.position, rule.look_ahead_time, self.velocity);
  const real reach = fma(rule.look_ahead_time, length(self.velocity), rule.radius);

  // Find the nearest segment. Segments aligned with the heading count as nearer, so that an agent
  // stays on its own branch where the path crosses itself.
  real best_score = 1e37;
  vec3 to_path = vec3(0.0);
  vec3 path_tangent = vec3(0.0);
  for (int k = 0; k + 2 < point_count; k += 2) {
    const vec3 start = vec3(points[k]) - predicted;
    const vec3 direction = vec3(points[k + 1]);
    const real segment_length = dot(direction, vec3(points[k + 2]) - vec3(points[k]));
    const real along = -dot(start, direction);
    const vec3 offset = add_scaled(start, clamp_between(along, 0.0, segment_length), direction);
    const real score = add_dot(-reach * reach * dot(self.heading, direction), offset, offset);
    const mask better = score < best_score;
    best_score = min(score, best_score);
    to_path = select(better, offset, to_path);
    path_tangent = select(better, direction, path_tangent);
  }

  // Past the end of an open path, an agent turns back. It aims slightly to one side, or an agent
  // that cannot slow down would never turn around.
  const vec3 to_end = vec3(points[point_count - 1]) - predicted;
  const mask is_past = rule.is_open > 0.0 && length(to_end) < 1.001 * length(to_path);
  const vec3 back = add_scaled(unit(to_end), 0.4, side_axis(to_end, up_axis(DIMENSIONS)));
  const vec3 pull = (1.0 / reach) * (to_path - clamp_length(to_path, 0.5 * rule.radius));
  return rule.weight *
         steer_or_coast(select(is_past, back, path_tangent + pull), self, rule.steering);
}
