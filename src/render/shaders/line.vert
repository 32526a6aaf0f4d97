// Agents' trails. Variant 1 draws outlines: of a 2D world's obstacles, and of the box.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/fog.glsl"
#include "render/shaders/agent_appearance.glsl"

layout(push_constant) uniform Constants { vec4 outline_color; };

layout(location = 0) in vec4 position_and_opacity;
layout(location = 1) in vec3 color_input;
layout(location = 2) in uint species;

layout(location = 0) out vec4 color;
layout(location = 1) out BlurVaryings blurring;

void main() {
  gl_Position = project(position_and_opacity.xyz);
  Fog fog = fog_along(ray_to(position_and_opacity.xyz));
  vec3 base_color = VARIANT == 1 ? outline_color.rgb : color_of(species, color_input, vec4(0.5));
  color = vec4(tone_map(base_color * fog.transmittance + fog.inscatter), 1.0) *
          (VARIANT == 1 ? position_and_opacity.w : size_at(position_and_opacity.xyz, position_and_opacity.w));
  blurring = blur_varyings(vec4(position_and_opacity.xyz - view.eye, 1.0), vec3(0.0));
}
