// An obstacle or the floor.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/shading.glsl"
#include "render/shaders/surface.glsl"

layout(push_constant) uniform Constants { SurfaceConstants surface; };

layout(location = 0) in vec3 own_position;
layout(location = 1) in vec4 own_normal;  // w is the ambient visibility
layout(location = 2) in vec4 own_growth;

layout(location = 0) out SurfacePoint point;

void main() {
  vec3 position = (surface.to_world * vec4(own_position, 1.0)).xyz;
  vec3 normal = normalize(mat3(surface.to_world) * (own_normal.xyz / (surface.scale.xyz * surface.scale.xyz)));
  // The rock texture is in object space, so that it moves with the obstacle.
  vec4 grain = (13.0 / setting.reach) * vec4(own_position * surface.scale.xyz, NOISE_SIDE / view.focal);
  vec2 under = (IS_UNDERWATER ? position - position.y * setting.sun : position).xz / setting.reach;
  point = SurfacePoint(ray_to(position), vec4(normal, own_normal.w), vec4(surface.color.rgb, view.time),
                       vec4(shadow_place_of(position, normal), position.y), grain, own_growth, under);
  gl_Position = project(position);
  if (IS_FLAT) gl_Position.z = 0.25 + 0.01 * position.z / setting.reach;  // behind the agents
}
