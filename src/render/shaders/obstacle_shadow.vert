// An obstacle, for the shadow map.
#version 460
#include "render/shaders/common.glsl"

layout(push_constant) uniform Constants { ObstacleConstants obstacle; };
layout(location = 0) in vec3 local_position;

void main() { gl_Position = view.to_shadow * (obstacle.to_world * vec4(local_position, 1.0)); }
