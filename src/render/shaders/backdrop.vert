// A full-screen triangle at the far plane.
#version 460
#include "render/shaders/common.glsl"

layout(location = 0) out BackdropVaryings varyings;
layout(location = 3) out BlurVaryings blurring;

void main() {
  vec2 corner = vec2(gl_VertexIndex == 1 ? 2.0 : 0.0, gl_VertexIndex == 2 ? 2.0 : 0.0);
  varyings = backdrop_varyings(corner * view.resolution);
  blurring = blur_varyings(vec4(varyings.dir.xyz / view.focal, 0.0), vec3(0.0));
  gl_Position = vec4(2.0 * corner - 1.0, 0.0, 1.0);
}
