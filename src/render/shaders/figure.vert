// An animated mesh is lit per vertex, as most of its triangles cover only a few pixels.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/air.glsl"
#include "render/shaders/shading.glsl"
#include "render/shaders/pose.glsl"

layout(location = 4) in vec4 paint;  // the square root of the color; alpha is the tint
layout(location = 5) in vec3 texture_place;

layout(location = 0) out vec3 lit;
layout(location = 1) out vec3 added;  // including the specular reflection
layout(location = 2) out vec4 texturing;  // u, v and layer; w is `overrides_color`

void main() {
  vec3 position, normal;
  pose_vertex(position, normal);
  gl_Position = project(position);

  vec3 color = agent_color.rgb * agent_color.rgb;
  vec3 own = paint.rgb * paint.rgb;
  vec3 albedo = mix(mix(own, color * (0.3 + 0.7 * luminance(own)), agent_color.a), color, paint.a);
  texturing = vec4(texture_place, agent_color.a);

  // Wings and fins have two sides. The margin keeps the rim of a body from counting as its inside.
  Sight sight = sight_of(ray_to(position));
  if (dot(normal, sight.way) > 0.25) normal = -normal;
  vec3 daylight = daylight_at(position.y);
  vec3 sunlight = setting.sunlight * daylight * sunshine_at(shadow_place_of(position, vec3(0.0)), false);
  if (IS_UNDERWATER) {
    vec2 ripple = sin(position.xz * (130.0 / setting.reach) + position.zx + 2.0 * view.time);
    sunlight *= 1.0 + 0.35 * ripple.x * ripple.y;
  }
  // Translucency: some sunlight passes through a thin body.
  float facing = dot(normal, setting.sun);
  vec3 falling = sunlight * max(facing, 0.0) + 0.14 * sunlight * (1.0 - max(facing, 0.0));
  lit = albedo * sight.through * (falling + daylight * ambient_on(normal) +
                                  lamplight_on(position - view.eye, normal));
  added = sight.added + sight.through * shine_on(normal, sight.way, figure.gloss, sunlight);
}
