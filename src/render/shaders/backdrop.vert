// A full-screen triangle at the far plane.
#version 460
#include "render/shaders/common.glsl"

layout(location = 0) out Outlook outlook;

void main() {
  vec2 corner = vec2(gl_VertexIndex == 1 ? 2.0 : 0.0, gl_VertexIndex == 2 ? 2.0 : 0.0);
  outlook = outlook_at(corner * view.pixels);
  gl_Position = vec4(2.0 * corner - 1.0, 0.0, 1.0);
}
