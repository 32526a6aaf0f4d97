// An agent's size on screen, and its color.

layout(binding = BIND_SPECIES) readonly buffer Species { SpeciesShading species_shading[]; };

/// The minimum length in pixels for each LOD. Anything smaller is drawn as an impostor.
#define LOD_PIXELS (vec3(100.0, 28.0, 4.0) / view.detail)

/// Agents shrink near the faces of a periodic box, so that they do not pop in and out.
float size_at(vec3 position, float size) {
  if (IS_2D) return size;
  vec3 margin = min(position - scene.box_low, scene.box_high - position);
  float fraction = -max_component(-margin / (scene.box_high - scene.box_low));
  return size * mix(1.0, saturate(fraction / 0.02), scene.wraps);
}

float depth_of(vec3 position) { return IS_2D ? 1.0 : dot(position - view.eye, view.forward); }

float pixels_of(vec3 position, float size) {
  return size * view.focal / max(depth_of(position), 1e-12);
}

float place_on_scale(float value) {
  return saturate((value - view.color_range.x) / max(view.color_range.y - view.color_range.x, 1e-30));
}

#include "visual/color_maps.inl"

vec3 color_of_value(float value) { return color_of_fraction(place_on_scale(value)); }
vec3 hue_of(vec2 direction) { return hue_of(direction.x, direction.y); }

/// COLOR_BY is a `ColorBy`.
vec3 color_of(uint species, vec3 color_input, vec4 shades) {
  if (COLOR_BY == 1) return color_of_value(length(color_input));
  if (COLOR_BY == 2) return hue_of((IS_2D ? color_input.xy : color_input.xz) / max(length(color_input), 1e-20));
  if (COLOR_BY == 3) return color_of_value(color_input.x);
  float angle = 6.2831853 * place_on_scale(color_input.x);
  if (COLOR_BY == 4) return hue_of(vec2(cos(angle), sin(angle)));
  return mix(species_shading[species].color, species_shading[species].second_color, shades.y);
}

uint species_of(uint word) { return word & 0xFFFFu; }

/// What `color_of` takes, from an `AgentInstance`.
vec3 color_input_of(vec3 velocity, uint word) {
  return COLOR_BY < 3 ? velocity : vec3(mix(view.color_range.x, view.color_range.y, float(word >> 16) / 65535.0));
}

float brightness_of(uint species, vec4 shades) {
  return 1.0 + species_shading[species].tint * (2.0 * shades.z - 1.0);
}
