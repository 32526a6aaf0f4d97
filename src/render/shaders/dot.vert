// Point sprites: dots, and impostors for meshes that are too small to make out.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/fog.glsl"
#include "render/shaders/shading.glsl"
#include "render/shaders/agent_appearance.glsl"
#include "render/shaders/dot.glsl"

layout(location = 0) in vec4 position_and_size;
layout(location = 1) in vec3 velocity;
layout(location = 2) in uint species_word;
layout(location = 3) in vec4 orientation;
layout(location = 5) in vec4 shades;

layout(location = 0) flat out DotVaryings point;

/// A mesh's projected area from this view, relative to its mean. A banking bird shows its wings.
float relative_area(vec3 position, vec3 areas) {
  if (IS_2D) return 1.0;
  vec3 dir = normalize(ray_to(position).xyz);
  vec3 twice = 2.0 * cross(dir, orientation.xyz);
  return length(areas * (dir + orientation.w * twice + cross(twice, orientation.xyz)));
}

vec3 flank() {
  vec3 twice = 2.0 * cross(orientation.xyz, vec3(1.0, 0.0, 0.0));
  return vec3(1.0, 0.0, 0.0) + orientation.w * twice + cross(orientation.xyz, twice);
}

void main() {
  uint species = species_of(species_word);
  vec3 position = position_and_size.xyz;
  float size = size_at(position, position_and_size.w);
  float pixels = pixels_of(position, size);
  vec3 color = color_of(species, color_input_of(velocity, species_word), shades);
  float radius = max(0.5 * pixels, MIN_RADIUS * (size + 1e-20) / (position_and_size.w + 1e-20));
  float glow = scene.glow;
  bool is_drawn = VARIANT != DOTS_CORES || radius > MIN_SPHERE_RADIUS;
  if (HAS_MESHES) {
    SpeciesShading shading = species_shading[species];
    if (shading.mesh >= 0) {
      is_drawn = VARIANT != DOTS_CORES && pixels <= LOD_PIXELS.z;
      radius = max(shading.impostor_radius * pixels, 0.4) * sqrt(relative_area(position, shading.impostor_areas));
      glow = 0.0;
      color = mix(shading.impostor_color + shading.impostor_tint * color, color, shading.overrides_color);
      vec3 flash = vec3(0.0);
      if (scene.silver > 0.0) {
        vec3 dir = normalize(position - view.eye);
        flash = 0.6 * shading.silver * flash_on(-sign(dot(flank(), dir)) * flank(), dir) * sqrt(color);
      }
      vec3 sunlight = (1.0 - shades.w) * scene.sunlight;
      if (!IS_DARK) color = color * ((1.0 - 0.55 * shades.w) * ambient_on(-view.forward) + 0.35 * sunlight) + flash * sunlight;
    }
  }

  float opacity = min(squared(radius / MIN_RADIUS), 1.0);
  radius = max(radius, MIN_RADIUS);
  float outer = radius * (1.0 + MAX_HALO_WIDTH * min(glow, 1.0)) + 0.5;
  Fog fog = fog_along(ray_to(position));
  point.base_color = vec4(brightness_of(species, shades) * color * fog.transmittance, opacity);
  point.haze = vec4(fog.inscatter, glow);
  point.blurring = blur_at(position, velocity);
  if (!IS_DARK) point.sun = scene.sun * mat3(view.right, view.up, -view.forward);

  // Vulkan discards a point whose center is off screen, so the center is clamped to the edge.
  vec4 clip = project(position);
  vec2 center = (0.5 + 0.5 * clip.xy / clip.w) * view.resolution;
  vec2 clamped = clamp(center, vec2(0.01), view.resolution - 0.01);
  is_drawn = is_drawn && clip.z > 0.0 && clip.z < clip.w && distance(center, clamped) < outer;
  if (VARIANT >= DOTS_QUADS) {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    clamped = clamp(center + (2.0 * corner - 1.0) * outer, vec2(0.0), view.resolution);
  }
  point.disc = vec4(center, radius, outer);
  gl_Position = is_drawn ? vec4(2.0 * clamped / view.resolution - 1.0, clip.z / clip.w, 1.0)
                         : vec4(9.0, 9.0, 0.0, 1.0);
  gl_PointSize = is_drawn ? 2.0 * outer * scene.supersampling : 1.0;
}
