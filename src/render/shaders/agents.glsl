// An agent's size on screen, and its color.

layout(binding = BIND_SPECIES) readonly buffer Species { SpeciesLook species_looks[]; };

/// The minimum length in pixels for each LOD. Anything smaller is drawn as an impostor.
const vec3 LEVEL_PIXELS = vec3(100.0, 28.0, 4.0);

/// Agents shrink near the faces of a periodic box, so that they do not pop in and out.
float size_at(vec3 position, float size) {
  if (IS_FLAT) return size;
  vec3 room = min(position - setting.box_low, setting.box_high - position);
  float share = -greatest(-room / (setting.box_high - setting.box_low));
  return size * mix(1.0, saturate(share / 0.02), setting.wraps);
}

float depth_of(vec3 position) { return IS_FLAT ? 1.0 : dot(position - view.eye, view.forward); }

float pixels_of(vec3 position, float size) {
  return size * view.focal / max(depth_of(position), 1e-12);
}

/// From blue for slow, through teal and yellow, to red for fast.
vec3 color_of_speed(float speed) {
  float share = 3.0 * saturate((speed - view.speeds.x) / (view.speeds.y - view.speeds.x));
  vec3 color = mix(vec3(0.05, 0.12, 0.9), vec3(0.02, 0.7, 0.6), saturate(share));
  color = mix(color, vec3(1.0, 0.75, 0.08), saturate(share - 1.0));
  return mix(color, vec3(1.0, 0.09, 0.04), saturate(share - 2.0));
}

/// A hue wheel over the horizontal directions, with red towards +x.
vec3 color_of_heading(vec3 velocity) {
  vec2 way = (IS_FLAT ? velocity.xy : velocity.xz) / max(length(velocity), 1e-20);
  vec3 wave = way.x * vec3(1.0, -0.5, -0.5) + way.y * vec3(0.0, 0.866, -0.866);
  vec3 root = 0.63 + 0.37 * wave;
  return root * root;
}

vec3 color_of(uint species, vec3 velocity) {
  if (COLOR_BY == 1) return color_of_speed(length(velocity));
  if (COLOR_BY == 2) return color_of_heading(velocity);
  return species_looks[species].color;
}
