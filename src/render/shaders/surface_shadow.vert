// An obstacle, for the shadow map.
#version 460
#include "render/shaders/common.glsl"

layout(push_constant) uniform Constants { SurfaceConstants surface; };
layout(location = 0) in vec3 own_position;

void main() { gl_Position = view.to_shadow * (surface.to_world * vec4(own_position, 1.0)); }
