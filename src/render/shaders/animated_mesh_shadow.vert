// An animated mesh, for the shadow map.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/vertex_animation.glsl"

void main() {
  vec3 position, normal;
  pose_vertex(position, normal);
  gl_Position = view.to_shadow * vec4(position, 1.0);
}
