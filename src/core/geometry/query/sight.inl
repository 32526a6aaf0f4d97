// The rays that an agent casts to avoid obstacles.

/// An agent's local frame, kept level: it follows the heading and ignores banking.
struct Eye {
  vec3 position;
  vec3 side;
  vec3 up;
  vec3 ahead;
  real radius;
  real range;
};

Eye eye_of(vec3 position, vec3 heading, real radius, real range) {
  Eye eye;
  eye.position = position;
  eye.side = level_side(heading, sky_of(set.dimensions));
  eye.up = cross(heading, eye.side);
  eye.ahead = heading;
  eye.radius = radius;
  eye.range = range;
  return eye;
}

/// `local_direction` has +z forward.
vec3 way_of(Eye eye, vec3 own) {
  return add_scaled(add_scaled(own.z * eye.ahead, own.x, eye.side), own.y, eye.up);
}

Path line_of_sight(Eye eye, vec3 way) {
  return path_between(eye.position, add_scaled(eye.position, eye.range, way), eye.radius);
}
