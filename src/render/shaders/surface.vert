// An obstacle or the floor.
#version 460
#include "render/shaders/common.glsl"

layout(push_constant) uniform Constants { SurfaceConstants surface; };

layout(location = 0) in vec3 own_position;
layout(location = 1) in vec4 own_normal;  // and how much of the sky it sees
layout(location = 2) in vec4 own_growth;

layout(location = 0) out vec3 position;
layout(location = 1) out vec4 normal;
layout(location = 2) out vec4 growth;
layout(location = 3) out vec2 grain;  // a place on the rock, which moves with it

void main() {
  position = (surface.to_world * vec4(own_position, 1.0)).xyz;
  normal = vec4(normalize((surface.normals * own_normal.xyz).xyz), own_normal.w);
  growth = own_growth;
  vec3 scaled = own_position * vec3(length(surface.to_world[0]), length(surface.to_world[1]),
                                    length(surface.to_world[2]));
  grain = (scaled.xz + vec2(0.62, 0.47) * scaled.y) / view.reach;
  gl_Position = project(position);
  if (IS_FLAT) gl_Position.z = 0.25 + 0.01 * position.z / view.reach;  // behind the agents
}
