// Point sprites: dots, and impostors for meshes that are too small to make out.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/air.glsl"
#include "render/shaders/shading.glsl"
#include "render/shaders/agents.glsl"

layout(location = 0) in vec4 place_and_size;
layout(location = 1) in vec3 velocity;
layout(location = 2) in uint species;
layout(location = 3) in vec4 orientation;

layout(location = 0) flat out vec4 disc;   // center, radius and halo radius, in pixels
layout(location = 1) flat out vec4 paint;  // color and opacity
layout(location = 2) flat out vec4 haze;   // inscattered light, and the halo's strength
layout(location = 3) flat out vec3 sun;    // in view space: right, up and towards the eye

/// A smaller disc would flicker, so it is drawn at this radius in pixels, and fainter.
const float LEAST_RADIUS = 0.5;

/// A mesh's projected area from this view, relative to its mean. A banking bird shows its wings.
float share_shown(vec3 position, vec3 profile) {
  if (IS_FLAT) return 1.0;
  vec3 way = normalize(ray_to(position).xyz);
  vec3 twice = 2.0 * cross(way, orientation.xyz);
  return length(profile * (way + orientation.w * twice + cross(twice, orientation.xyz)));
}

void main() {
  vec3 position = place_and_size.xyz;
  float size = size_at(position, place_and_size.w);
  float pixels = pixels_of(position, size);
  vec3 color = color_of(species, velocity);
  float radius = max(0.5 * pixels, LEAST_RADIUS * (size + 1e-20) / (place_and_size.w + 1e-20));
  float glow = setting.glow;
  bool is_drawn = VARIANT != DOTS_CORES || radius > LEAST_BALL;
  if (HAS_FIGURES) {
    SpeciesLook look = species_looks[species];
    if (look.figure >= 0) {
      is_drawn = VARIANT != DOTS_CORES && pixels <= LEVEL_PIXELS.z;
      radius = max(look.speck_radius * pixels, 0.4) * sqrt(share_shown(position, look.speck_profile));
      glow = 0.0;
      color = mix(look.speck_paint + look.speck_tint * color, color, look.recolors);
      if (!IS_DARK) color *= ambient_on(-view.forward) + 0.35 * setting.sunlight;
    }
  }

  float opacity = min(squared(radius / LEAST_RADIUS), 1.0);
  radius = max(radius, LEAST_RADIUS);
  float outer = radius * (1.0 + WIDEST_HALO * min(glow, 1.0)) + 0.5;
  Sight sight = sight_of(ray_to(position));
  paint = vec4(color * sight.through, opacity);
  haze = vec4(sight.added, glow);
  if (!IS_DARK) sun = setting.sun * mat3(view.right, view.up, -view.forward);

  // Vulkan discards a point whose center is off screen, so the center is clamped to the edge.
  vec4 clip = project(position);
  vec2 center = (0.5 + 0.5 * clip.xy / clip.w) * view.pixels;
  vec2 within = clamp(center, vec2(0.01), view.pixels - 0.01);
  is_drawn = is_drawn && clip.z > 0.0 && clip.z < clip.w && distance(center, within) < outer;
  if (VARIANT >= DOTS_QUADS) {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    within = clamp(center + (2.0 * corner - 1.0) * outer, vec2(0.0), view.pixels);
  }
  disc = vec4(center, radius, outer);
  gl_Position = is_drawn ? vec4(2.0 * within / view.pixels - 1.0, clip.z / clip.w, 1.0)
                         : vec4(9.0, 9.0, 0.0, 1.0);
  gl_PointSize = is_drawn ? 2.0 * outer * setting.fineness : 1.0;
}
