// An animated mesh is lit per vertex, as most of its triangles cover only a few pixels.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/fog.glsl"
#include "render/shaders/shading.glsl"
#include "render/shaders/vertex_animation.glsl"

layout(location = 7) in vec4 vertex_color;  // the square root of the color; alpha is the tint
layout(location = 8) in vec3 uv_layer;

layout(location = 0) out vec3 lit;
layout(location = 1) out vec3 inscatter;  // including the specular reflection
layout(location = 2) out vec4 texturing;  // u, v and layer; w is `overrides_color`
layout(location = 3) out vec4 blurring;

void main() {
  vec3 position, normal;
  vec3 velocity = pose_vertex(position, normal);
  blurring = blur_at(position, velocity);
  gl_Position = project(position);

  vec3 color = agent_color.rgb * agent_color.rgb;
  vec3 base_color = vertex_color.rgb * vertex_color.rgb;
  vec3 albedo = mix(mix(base_color, color * (0.3 + 0.7 * luminance(base_color)), agent_color.a), color, vertex_color.a);
  texturing = vec4(uv_layer, agent_color.a);

  // Wings and fins have two sides. The margin keeps the rim of a body from counting as its inside.
  Fog fog = fog_along(ray_to(position));
  if (dot(normal, fog.dir) > 0.25) normal = -normal;
  vec3 daylight = daylight_at(position.y);
  vec3 sunlight = scene.sunlight * daylight * sun_visibility(shadow_coords(position, vec3(0.0)), false);
  vec3 ambient = daylight * ambient_on(normal);
  if (IS_UNDERWATER) {
    sunlight *= 1.0 - lighting.x;
    ambient *= 1.0 - 0.55 * lighting.x;
    vec2 ripple = sin(position.xz * (130.0 / scene.world_diagonal) + position.zx + 2.0 * view.time);
    sunlight *= 1.0 + 0.35 * ripple.x * ripple.y;
  }
  // Translucency: some sunlight passes through a thin body.
  float facing = dot(normal, scene.sun);
  vec3 irradiance = sunlight * max(facing, 0.0) + 0.14 * sunlight * (1.0 - max(facing, 0.0));
  lit = brightness_and_poses.x * albedo * fog.transmittance * (irradiance + ambient +
                                  spotlight_on(position - view.eye, normal));
  inscatter = fog.inscatter + fog.transmittance * specular_on(normal, fog.dir, mesh.gloss, sunlight);
  if (scene.silver > 0.0 && (VARIANT & MESH_IN_BASE_LAYER) == 0) {
    vec3 side = to_world(vec3(1.0, 0.0, 0.0));
    float sideways = dot(normal, side);
    float flash = lighting.y * squared(sideways) * flash_on(normalize(sideways * side + 0.6 * normal), fog.dir);
    inscatter += flash * fog.transmittance * sunlight * sqrt(albedo);
  }
}
