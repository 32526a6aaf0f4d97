// An isosurface's triangles are small, so only highlights and shadows are computed per pixel.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/air.glsl"
#include "render/shaders/shading.glsl"
#include "render/shaders/agents.glsl"
#include "render/shaders/skin.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 normal;  // w is the ambient visibility
layout(location = 2) in vec4 paint;   // sRGB, with the gloss in alpha
layout(location = 3) in vec3 velocity;

layout(location = 0) out SkinPoint point;

vec3 to_light(vec3 stored) {
  return mix(stored / 12.92, pow((stored + 0.055) / 1.055, vec3(2.4)), step(0.04045, stored));
}

void main() {
  gl_Position = project(position);
  vec3 albedo = COLOR_BY == 0 ? to_light(paint.rgb) : color_of(0, velocity);
  Sight sight = sight_of(ray_to(position));
  vec3 through = sight.through * daylight_at(position.y);

  // Light that scatters inside the surface, or between its folds, is tinted twice.
  vec3 deep = albedo * albedo / max(greatest(albedo), 1e-3);
  float open = normal.w;
  float facing = dot(normal.xyz, setting.sun);
  float rim = squared(1.0 - abs(dot(normal.xyz, sight.way)));
  vec3 ambient = ambient_on(normal.xyz) * open * (mix(deep, albedo, open) + 1.5 * rim * open * albedo);
  vec3 scattered = 0.3 * open * squared(0.6 + 0.4 * facing) * deep * setting.sunlight;
  vec3 direct = 0.8 * saturate(facing) * open * albedo * setting.sunlight;

  point = SkinPoint(normal, vec4(sight.way, paint.a), through,
                    (ambient + scattered) * through + sight.added,
                    shadow_place_of(position, normal.xyz), direct * through);
}
