// A manual depth test against the base layer, for fragments drawn in the supersampled layer.

layout(binding = BIND_BASE_DEPTH) uniform sampler2D base_depth;

void discard_if_occluded() {
  if (!HAS_AGENT_LAYER) return;
  ivec2 pixel = ivec2(gl_FragCoord.xy / scene.supersampling);
  if (texelFetch(base_depth, pixel, 0).r > gl_FragCoord.z) discard;
}
