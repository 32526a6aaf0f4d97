// The color maps of `look.color_by`, in the subset common to C++ and GLSL.

/// From blue at 0, through teal and yellow, to red at 1.
vec3 color_of_fraction(float fraction) {
  vec3 color = mix(vec3(0.05, 0.12, 0.9), vec3(0.02, 0.7, 0.6), saturate(3.0 * fraction));
  color = mix(color, vec3(1.0, 0.75, 0.08), saturate(3.0 * fraction - 1.0));
  return mix(color, vec3(1.0, 0.09, 0.04), saturate(3.0 * fraction - 2.0));
}

/// A hue wheel, with red towards +x. A shorter direction is grayer.
vec3 hue_of(float x, float y) {
  const vec3 wave = x * vec3(1.0, -0.5, -0.5) + y * vec3(0.0, 0.866, -0.866);
  const vec3 root = vec3(0.63) + 0.37 * wave;
  return root * root;
}
