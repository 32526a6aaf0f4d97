// For the fragment shaders of agents, which may be drawn in a finer layer than the set.

layout(binding = BIND_SET_DEPTH) uniform sampler2D set_depth;

void discard_behind_the_set() {
  if (!SET_IS_APART) return;
  ivec2 pixel = ivec2(gl_FragCoord.xy / setting.fineness);
  if (texelFetch(set_depth, pixel, 0).r > gl_FragCoord.z) discard;
}
