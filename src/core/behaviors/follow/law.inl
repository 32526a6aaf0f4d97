// Path following (Reynolds 1999) along a polyline. `points` holds three vectors for each segment:
// its start, its unit direction, and (arc length at its start, its length, 0). An agent's
// `progress` is the arc length that it has reached, or 0 before it joins the path.

const int VARIANTS = 1;

struct Constants {
  real radius;
  real look_ahead_time;  // in seconds; it matches the lag of the steering
  real is_open;          // 1 if the path has an end to gather at
  real path_length;
  vec3 end;
  Period period;
  real dt;
  real weight;
  Steering steering;
};

/// The point of the path that an agent steers by.
struct Sums {
  vec3 offset;  // from its predicted position
  vec3 tangent;
  real arc;
};

vec3 predicted_position(Agent self, Constants rule) {
  return add_scaled(self.position, rule.look_ahead_time, self.velocity);
}

real look_ahead(Agent self, Constants rule) {
  return fma(rule.look_ahead_time, length(self.velocity), rule.radius);
}

/// The nearest point within a short stretch beyond the agent's progress, so that it can neither
/// go back nor jump to another part. An agent that has yet to join takes the nearest point of all,
/// or an earlier one that is about as near.
Sums scan_points(Agent self, Constants rule) {
  const mask has_joined = self.progress > 0.0;
  const vec3 from = select(has_joined, predicted_position(self, rule), self.position);
  const real reach = look_ahead(self, rule);
  const real first = min(self.progress, 0.99999 * rule.path_length);
  const real stretch = fma(4.0 * rule.dt, length(self.velocity), rule.radius);
  const real last = select(has_joined, first + stretch, rule.path_length);
  // Otherwise ties go to the later segment, which leads out of a cusp.
  const real handicap = select(has_joined, -1e-4 * reach, reach + rule.radius);
  Sums best;
  best.offset = vec3(0.0);
  best.tangent = vec3(0.0);
  best.arc = first;
  real best_distance = 1e37;
  for (int k = 0; k < point_count; k += 3) {
    const vec3 span = vec3(points[k + 2]);
    const mask is_in_stretch = span.x <= last && span.x + span.y >= first;
    if (!any(is_in_stretch)) continue;
    const vec3 direction = vec3(points[k + 1]);
    const real low = max(first - span.x, 0.0);
    const vec3 start =
        nearest_image(add_scaled(vec3(points[k]), low, direction) - from, rule.period);
    const real along = clamp_between(-dot(start, direction), 0.0, min(last - span.x, span.y) - low);
    const vec3 offset = add_scaled(start, along, direction);
    const mask is_better = is_in_stretch && length(offset) + handicap < best_distance;
    best_distance = select(is_better, length(offset), best_distance);
    best.offset = select(is_better, offset, best.offset);
    best.tangent = select(is_better, direction, best.tangent);
    best.arc = select(is_better, span.x + low + along, best.arc);
  }
  return best;
}

mask is_at_end(Sums nearest, Constants rule) { return nearest.arc >= 0.99998 * rule.path_length; }

/// A closed path starts over. At a weight of 0 the agent leaves the path, and later joins it anew.
real next_progress(Sums nearest, Constants rule) {
  const real arc = zero_unless(rule.is_open > 0.0 || !is_at_end(nearest, rule), nearest.arc);
  return zero_unless(abs(rule.weight) > 0.0, max(arc, 1e-20));
}

vec3 acceleration(Sums nearest, Agent self, Constants rule) {
  // The prediction is a straight line. The agent will turn onto the tangent meanwhile, and without
  // this correction it would cut every bend.
  const vec3 drift = perpendicular_part(self.velocity, nearest.tangent);
  const vec3 offset = add_scaled(nearest.offset, 0.5 * rule.look_ahead_time, drift);
  const vec3 outside = offset - clamp_length(offset, 0.5 * rule.radius);
  const vec3 onward = steer_along(
      add_scaled(nearest.tangent, 1.0 / look_ahead(self, rule), outside), self, rule.steering);
  // An agent that can stop aims with its predicted position, and so slows down in time.
  const vec3 from =
      select(self.params.min_speed > 0.0, self.position, predicted_position(self, rule));
  const vec3 to_end =
      steer_onto(nearest_image(rule.end - from, rule.period), rule.weight, self, rule.steering);
  return rule.weight * select(rule.is_open > 0.0 && is_at_end(nearest, rule), to_end, onward);
}
