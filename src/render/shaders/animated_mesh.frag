// An animated mesh. A textured one is alpha-tested.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/depth_test.glsl"

layout(binding = BIND_TEXTURES) uniform sampler2DArray textures;

layout(location = 0) in vec3 lit;
layout(location = 1) in vec3 inscatter;
layout(location = 2) in vec4 texturing;
layout(location = 3) in vec4 blurring;
layout(location = 0) out vec4 result;
layout(location = 1) out vec4 blur;

void main() {
  vec3 color = lit;
  if ((VARIANT & MESH_TEXTURED) != 0) {
    vec4 texel = mix(texture(textures, texturing.xyz), vec4(1.0), step(texturing.z, -0.5));
    if (texel.a < 0.4) discard;
    color *= mix(texel.rgb, vec3(0.3 + 0.7 * luminance(texel.rgb)), texturing.w);
  }
  // Last, as texture filtering needs the neighboring pixels.
  if ((VARIANT & MESH_IN_BASE_LAYER) == 0) discard_if_occluded();
  blur = vec4(blurring.xyz, 1.0);
  result = vec4(tone_map(max(color + inscatter, 0.0)), 1.0);
}
