// An isosurface, for the shadow map.
#version 460
#include "render/shaders/common.glsl"

layout(location = 0) in vec3 position;

void main() { gl_Position = view.to_shadow * vec4(position, 1.0); }
