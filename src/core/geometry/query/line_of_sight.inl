// The rays that an agent casts to avoid obstacles.

/// An agent's local frame, kept level: it follows the heading and ignores banking.
struct LocalFrame {
  vec3 position;
  vec3 side;
  vec3 up;
  vec3 forward;
  real radius;
  real range;
};

LocalFrame make_local_frame(vec3 position, vec3 heading, real radius, real range) {
  LocalFrame frame;
  frame.position = position;
  frame.side = side_axis(heading, up_axis(world.dimensions));
  frame.up = cross(heading, frame.side);
  frame.forward = heading;
  frame.radius = radius;
  frame.range = range;
  return frame;
}

/// `local_direction` has +z forward.
vec3 world_direction(LocalFrame frame, vec3 local_direction) {
  return add_scaled(add_scaled(local_direction.z * frame.forward, local_direction.x, frame.side),
                    local_direction.y, frame.up);
}

Path line_of_sight(LocalFrame frame, vec3 direction) {
  return path_between(frame.position, add_scaled(frame.position, frame.range, direction),
                      frame.radius);
}

/// Whether no obstacle lies between two agents. The line keeps less margin than they do, so that it
/// can join two that rest on one floor.
mask is_in_sight(vec3 from, vec3 offset, mask live) {
  Path path = path_between(from, from + offset, 0.0);
  path.margin = 0.25 * path.margin;
  return live && !sweep(path, live, SWEEP_ANY).found;
}
