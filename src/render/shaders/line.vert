// Agents' trails. Variant 1 draws the outlines of a 2D world's obstacles.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/air.glsl"
#include "render/shaders/agents.glsl"

layout(push_constant) uniform Constants { vec4 outline_color; };

layout(location = 0) in vec4 place_and_opacity;
layout(location = 1) in vec3 velocity;
layout(location = 2) in uint species;

layout(location = 0) out vec4 color;

void main() {
  gl_Position = project(place_and_opacity.xyz);
  Sight sight = sight_of(ray_to(place_and_opacity.xyz));
  vec3 own = VARIANT == 1 ? outline_color.rgb : color_of(species, velocity);
  color = vec4(develop(own * sight.through + sight.added), 1.0) *
          size_at(place_and_opacity.xyz, place_and_opacity.w);
}
