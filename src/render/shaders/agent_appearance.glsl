// An agent's size on screen, and its color.

layout(binding = BIND_SPECIES) readonly buffer Species { SpeciesShading species_shading[]; };

/// The minimum length in pixels for each LOD. Anything smaller is drawn as an impostor.
const vec3 LOD_PIXELS = vec3(100.0, 28.0, 4.0);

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

/// From blue for slow, through teal and yellow, to red for fast.
vec3 color_of_speed(float speed) {
  float fraction = 3.0 * saturate((speed - view.speed_range.x) / (view.speed_range.y - view.speed_range.x));
  vec3 color = mix(vec3(0.05, 0.12, 0.9), vec3(0.02, 0.7, 0.6), saturate(fraction));
  color = mix(color, vec3(1.0, 0.75, 0.08), saturate(fraction - 1.0));
  return mix(color, vec3(1.0, 0.09, 0.04), saturate(fraction - 2.0));
}

/// A hue wheel over the horizontal directions, with red towards +x.
vec3 color_of_heading(vec3 velocity) {
  vec2 dir = (IS_2D ? velocity.xy : velocity.xz) / max(length(velocity), 1e-20);
  vec3 wave = dir.x * vec3(1.0, -0.5, -0.5) + dir.y * vec3(0.0, 0.866, -0.866);
  vec3 root = 0.63 + 0.37 * wave;
  return root * root;
}

vec3 color_of(uint species, vec3 velocity) {
  if (COLOR_BY == 1) return color_of_speed(length(velocity));
  if (COLOR_BY == 2) return color_of_heading(velocity);
  return species_shading[species].color;
}
