// An isosurface's triangles are small, so only highlights and shadows are computed per pixel.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/fog.glsl"
#include "render/shaders/shading.glsl"
#include "render/shaders/agent_appearance.glsl"
#include "render/shaders/isosurface.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 normal;  // w is the ambient visibility
layout(location = 2) in vec4 vertex_color;   // sRGB, with the gloss in alpha
layout(location = 3) in vec3 velocity;

layout(location = 0) out IsosurfaceVaryings point;

vec3 srgb_to_linear(vec3 srgb) {
  return mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
}

void main() {
  gl_Position = project(position);
  vec3 albedo = COLOR_BY == 1 || COLOR_BY == 2 ? color_of(0, velocity, vec4(0.5)) : srgb_to_linear(vertex_color.rgb);
  Fog fog = fog_along(ray_to(position));
  vec3 transmittance = fog.transmittance * daylight_at(position.y);

  // Light that scatters inside the surface, or between its folds, is tinted twice.
  vec3 deep = albedo * albedo / max(max_component(albedo), 1e-3);
  float visibility = normal.w;
  float facing = dot(normal.xyz, scene.sun);
  float rim = squared(1.0 - abs(dot(normal.xyz, fog.dir)));
  vec3 ambient = ambient_on(normal.xyz) * visibility * (mix(deep, albedo, visibility) + 1.5 * rim * visibility * albedo);
  vec3 scattered = 0.3 * visibility * squared(0.6 + 0.4 * facing) * deep * scene.sunlight;
  vec3 direct = 0.8 * saturate(facing) * visibility * albedo * scene.sunlight;

  point = IsosurfaceVaryings(normal, vec4(fog.dir, vertex_color.a), transmittance,
                    (ambient + scattered) * transmittance + fog.inscatter,
                    shadow_coords(position, normal.xyz), direct * transmittance, blur_at(position, velocity));
}
