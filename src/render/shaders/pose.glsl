// Baked vertex animation: blends the two poses on either side of the agent's phase.

layout(push_constant) uniform Constants { FigureConstants figure; };
/// A position in 16 bits per axis, and an octahedrally encoded normal in 8 bits per axis.
layout(binding = BIND_POSES) readonly buffer Poses { uvec2 poses[]; };

layout(location = 0) in vec4 place_and_size;
layout(location = 1) in vec4 orientation;
layout(location = 2) in vec4 agent_color;
layout(location = 3) in float phase;

vec3 turned(vec3 v) {
  vec3 twice = 2.0 * cross(orientation.xyz, v);
  return v + orientation.w * twice + cross(orientation.xyz, twice);
}

vec3 position_in(uvec2 pose) { return vec3(unpackSnorm2x16(pose.x), unpackSnorm2x16(pose.y).x); }

vec3 normal_in(uvec2 pose) {
  vec2 folded = unpackSnorm4x8(pose.y).zw;
  float z = 1.0 - abs(folded.x) - abs(folded.y);
  return vec3(folded + min(z, 0.0) * sign(folded), z);
}

void pose_vertex(out vec3 position, out vec3 normal) {
  float poses_done = phase * float(figure.poses);
  uint last = min(uint(poses_done), figure.poses - 1);
  uint next = last + 1 == figure.poses ? 0 : last + 1;
  float share = poses_done - float(last);
  uvec2 from = poses[last * figure.vertices + gl_VertexIndex];
  uvec2 to = poses[next * figure.vertices + gl_VertexIndex];
  position = place_and_size.xyz + place_and_size.w * figure.extent *
                                      turned(mix(position_in(from), position_in(to), share));
  normal = normalize(turned(mix(normal_in(from), normal_in(to), share)) + 1e-6);
}
