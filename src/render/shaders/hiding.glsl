// A manual depth test against the base layer, for fragments drawn in the supersampled layer.

layout(binding = BIND_SET_DEPTH) uniform sampler2D set_depth;

void discard_behind_the_set() {
  if (!SET_IS_APART) return;
  ivec2 pixel = ivec2(gl_FragCoord.xy / setting.fineness);
  if (texelFetch(set_depth, pixel, 0).r > gl_FragCoord.z) discard;
}
