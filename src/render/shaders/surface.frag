// The variant is the finish.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/air.glsl"
#include "render/shaders/backdrop.glsl"
#include "render/shaders/shading.glsl"

layout(push_constant) uniform Constants { SurfaceConstants surface; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 normal_and_openness;
layout(location = 2) in vec4 growth;  // slow noises
layout(location = 3) in vec2 grain;
layout(location = 0) out vec4 result;

/// Sand gathers on low level rock, and corals of several colours grow where the light is.
vec3 reef_color(vec3 rock, vec3 normal, vec4 rough) {
  float ragged = rough.r - 0.5;
  vec3 coral = mix(vec3(0.85, 0.16, 0.26), vec3(0.95, 0.42, 0.08),
                   smoothstep(0.47, 0.5, growth.y + 0.3 * ragged));
  coral = mix(coral, vec3(0.4, 0.17, 0.62), smoothstep(0.6, 0.63, growth.z + 0.3 * ragged));
  coral = mix(coral, vec3(0.42, 0.58, 0.14), smoothstep(0.4, 0.37, growth.z + 0.3 * ragged));
  float alive = smoothstep(0.55, 0.6, growth.x + 0.7 * ragged + 0.1 * normal.y);
  vec3 color = mix(rock, coral * (1.1 - 0.9 * rough.g), alive);
  float sandy = smoothstep(0.9, 1.0, normal.y + 0.5 * (0.5 - growth.w) + 0.3 * ragged);
  return mix(color, vec3(0.72, 0.62, 0.42), sandy);
}

vec3 hill_color(vec3 rock, vec3 normal, vec4 rough) {
  vec3 grass = mix(vec3(0.1, 0.2, 0.035), vec3(0.26, 0.3, 0.07), growth.y) * (0.6 + 0.8 * rough.r);
  return mix(rock, grass, smoothstep(0.6, 0.72, normal.y + 0.5 * (rough.r + growth.x - 1.0)));
}

vec3 lit(vec3 albedo, vec3 normal, vec3 bumped, float gloss, Sight sight) {
  vec3 sunlight = light.sunlight * sunshine_at(position, normal, true);
  if (IS_UNDERWATER) {
    vec2 place = (position - position.y * light.sun).xz * (7.0 / view.reach);
    sunlight *= 0.6 + 1.6 * caustics(place);
  }
  float facing = saturate(dot(bumped, light.sun)) * saturate(8.0 * dot(normal, light.sun));
  vec3 color = albedo * (sunlight * facing + normal_and_openness.w * ambient_on(bumped));
  if (VARIANT == FINISH_MATTE) color += shine_on(normal, sight.way, gloss, sunlight);
  return color * daylight_at(position);
}

vec3 water(vec3 normal, Sight sight) {
  vec2 place = position.xz / view.reach;
  vec2 slope = texture(noise, vec2(1.3, 2.2) * place + 0.008 * view.time).ba +
               texture(noise, vec2(4.7, 6.1) * place.yx - 0.017 * view.time).ab - 1.0;
  vec3 wave = normalize(normal + 0.5 * vec3(slope.x, 0.0, slope.y));
  vec3 mirrored = reflect(sight.way, wave);
  mirrored.y = abs(mirrored.y);
  float sunshine = sunshine_at(position, normal, true);
  float glint = pow(saturate(dot(mirrored, light.sun)), 300.0);
  float mirroring = 0.03 + 0.75 * pow(1.0 - abs(dot(wave, sight.way)), 5.0);
  vec3 deep = surface.color.rgb *
              (ambient_on(wave) + light.sunlight * sunshine * saturate(dot(wave, light.sun)));
  return mix(deep, HAS_PANORAMA ? panorama_along(mirrored) : air(mirrored), mirroring) +
         2.5 * glint * sunshine * light.sunlight;
}

vec3 surface_light(Sight sight) {
  vec3 normal = normalize(normal_and_openness.xyz) * (gl_FrontFacing ? 1.0 : -1.0);
  vec3 albedo = surface.color.rgb;
  if (VARIANT == FINISH_WATER) return water(normal, sight);
  if (VARIANT == FINISH_MATTE) return lit(albedo, normal, normal, 0.22, sight);

  bool is_rock = VARIANT == FINISH_ROCK;
  vec4 rough = texture(noise, is_rock ? 11.0 * grain : 3.0 * position.xz / view.reach);
  vec3 bump = (is_rock ? 1.5 : 0.25) * vec3(rough.b - 0.5, 0.0, rough.a - 0.5);
  albedo *= is_rock ? 0.4 + 1.2 * rough.r : 0.88 + 0.24 * rough.r;
  if (is_rock && IS_UNDERWATER) albedo = reef_color(albedo, normal, rough);
  if (is_rock && !IS_UNDERWATER && !IS_DARK) albedo = hill_color(albedo, normal, rough);
  return lit(albedo, normal, normalize(normal + bump), 0.0, sight);
}

void main() {
  // A flat world is the slice z = 0. With all before it cut away, the back of a face shows just
  // where the slice is inside the solid.
  if (IS_FLAT && position.z > 0.0) discard;
  if (VARIANT == FINISH_HOLDOUT || (IS_FLAT && gl_FrontFacing)) {
    result = backdrop();
  } else if (IS_FLAT) {
    result = vec4(develop((IS_DARK ? 0.12 : 0.6) * surface.color.rgb), 1.0);
  } else {
    Sight sight = sight_of(position);
    result = vec4(develop(surface_light(sight) * sight.through + sight.added), 1.0);
  }
}
