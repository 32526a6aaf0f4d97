// An obstacle or the floor.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/shading.glsl"
#include "render/shaders/obstacle.glsl"

layout(push_constant) uniform Constants { ObstacleConstants obstacle; };

layout(location = 0) in vec3 local_position;
layout(location = 1) in vec4 local_normal;  // w is the ambient visibility
layout(location = 2) in vec4 masks;  // if textured, the square root of the color
layout(location = 3) in vec3 uv_layer;

layout(location = 0) out ObstacleVaryings point;

void main() {
  vec3 position = (obstacle.to_world * vec4(local_position, 1.0)).xyz;
  vec3 normal = normalize(mat3(obstacle.to_world) * (local_normal.xyz / (obstacle.scale.xyz * obstacle.scale.xyz)));
  // The rock texture is in object space, so that it moves with the obstacle.
  vec4 rock_uv = (13.0 / scene.world_diagonal) * vec4(local_position * obstacle.scale.xyz, NOISE_SIZE / view.focal);
  vec2 ground_uv = (IS_UNDERWATER ? position - position.y * scene.sun : position).xz / scene.world_diagonal;
  vec3 color = obstacle.color.rgb;
  if (VARIANT == FINISH_TEXTURED) {
    color = masks.rgb * masks.rgb;
    rock_uv.xyz = uv_layer;
  }
  vec3 velocity = obstacle.velocity.xyz + cross(obstacle.angular_velocity.xyz, position - obstacle.to_world[3].xyz);
  point = ObstacleVaryings(ray_to(position), vec4(normal, local_normal.w), vec4(color, view.time),
                       vec4(shadow_coords(position, normal), position.y), rock_uv, masks,
                       vec3(ground_uv, dot(view.shade_height, vec4(position, 1.0))),
                       blur_varyings(vec4(position - view.eye, 1.0), velocity));
  gl_Position = project(position);
  if (IS_2D) gl_Position.z = 0.25 + 0.01 * position.z / scene.world_diagonal;  // behind the agents
}
