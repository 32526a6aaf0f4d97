// Baked vertex animation: blends the two poses on either side of the agent's phase and, in the
// variants with MESH_CROSS_FADES, two more from a second clip.

layout(push_constant) uniform Constants { MeshConstants mesh; };
/// A position in 16 bits per axis, and an octahedrally encoded normal in 8 bits per axis.
layout(binding = BIND_POSES) readonly buffer Poses { uvec2 poses[]; };

layout(location = 0) in vec4 position_and_size;
layout(location = 1) in vec4 orientation;
layout(location = 2) in vec4 agent_color;
layout(location = 3) in vec4 brightness_and_poses;
layout(location = 4) in float pose_rate;
layout(location = 5) in vec3 agent_velocity;
layout(location = 6) in vec4 lighting;

vec3 to_world(vec3 v) {
  vec3 twice = 2.0 * cross(orientation.xyz, v);
  return v + orientation.w * twice + cross(orientation.xyz, twice);
}

vec3 unpack_position(uvec2 pose) { return vec3(unpackSnorm2x16(pose.x), unpackSnorm2x16(pose.y).x); }

vec3 unpack_normal(uvec2 pose) {
  vec2 folded = unpackSnorm4x8(pose.y).zw;
  float z = 1.0 - abs(folded.x) - abs(folded.y);
  return vec3(folded + min(z, 0.0) * sign(folded), z);
}

/// Returns how far the vertex moves from this pose to the next.
vec3 sample_clip(float pose, out vec3 position, out vec3 normal) {
  uint last = uint(pose);
  uvec2 from = poses[last * mesh.vertices + gl_VertexIndex];
  uvec2 to = poses[min(last + 1, mesh.poses - 1) * mesh.vertices + gl_VertexIndex];
  position = mix(unpack_position(from), unpack_position(to), fract(pose));
  normal = mix(unpack_normal(from), unpack_normal(to), fract(pose));
  return unpack_position(to) - unpack_position(from);
}

/// Returns its velocity.
vec3 pose_vertex(out vec3 position, out vec3 normal) {
  vec3 stroke = pose_rate * (1.0 - brightness_and_poses.w) * sample_clip(brightness_and_poses.y, position, normal);
  if ((VARIANT & MESH_CROSS_FADES) != 0) {
    vec3 other_position, other_normal;
    sample_clip(brightness_and_poses.z, other_position, other_normal);
    position = mix(position, other_position, brightness_and_poses.w);
    normal = mix(normal, other_normal, brightness_and_poses.w);
  }
  position = position_and_size.xyz + position_and_size.w * mesh.position_scale * to_world(position);
  normal = normalize(to_world(normal) + 1e-6);
  return agent_velocity + position_and_size.w * mesh.position_scale * to_world(stroke);
}
