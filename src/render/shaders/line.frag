// A line's color is computed entirely at its vertices.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/depth_test.glsl"

layout(location = 0) in vec4 color;
layout(location = 1) in BlurVaryings blurring;
layout(location = 0) out vec4 result;
layout(location = 1) out vec4 blur;

void main() {
  discard_if_occluded();
  result = clamp(color, 0.0, 1.0);
  blur = result.a * blur_of(blurring);
}
