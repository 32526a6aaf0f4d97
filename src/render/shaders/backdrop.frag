// Draws the backdrop: sky, water, a panorama or a dark gradient.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/fog.glsl"
#include "render/shaders/backdrop.glsl"

layout(location = 0) in BackdropVaryings varyings;
layout(location = 3) in BlurVaryings blurring;
layout(location = 0) out vec4 result;
layout(location = 1) out vec4 blur;

void main() {
  result = backdrop(varyings);
  blur = backdrop_blur(blurring);
}
