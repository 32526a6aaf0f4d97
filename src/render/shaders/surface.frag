// An obstacle or the floor. The variant is the finish.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/air.glsl"
#include "render/shaders/backdrop.glsl"
#include "render/shaders/shading.glsl"
#include "render/shaders/surface.glsl"

layout(location = 0) in SurfacePoint point;
layout(location = 0) out vec4 result;

layout(binding = BIND_ROCK) uniform sampler2D rock;

/// Each knob may be a head of coral, with a color of its own.
vec3 reef_color(vec3 stone, vec3 normal, vec4 rough) {
  float hue = 2.0 * point.growth.y + 0.3 * rough.g - 0.65;
  vec3 coral = mix(vec3(0.3, 0.12, 0.36), vec3(0.74, 0.17, 0.19), saturate(5.0 * hue - 1.0));
  coral = mix(coral, vec3(0.76, 0.38, 0.09), saturate(5.0 * hue - 2.4));
  coral = mix(coral, vec3(0.3, 0.38, 0.12), saturate(5.0 * hue - 3.6));
  float alive = saturate(9.0 * rough.r - 3.6) *
                saturate(9.0 * point.growth.x + 1.5 * normal.y + 2.5 * abs(rough.g - 0.5) - 5.0);
  return mix(stone, coral * (0.2 + rough.r), alive);
}

vec3 hill_color(vec3 stone, vec3 normal, vec4 rough) {
  vec3 grass = mix(vec3(0.1, 0.2, 0.035), vec3(0.26, 0.3, 0.07), point.growth.y);
  float grassy = saturate(7.0 * normal.y + 4.0 * point.growth.x - 2.5 * rough.r - 4.8);
  return mix(stone, grass * (0.7 + 0.7 * rough.r), grassy);
}

/// Animated caustics, which sway and fade in patches.
float caustics() {
  vec2 place = 6.0 * point.under;
  float time = point.color.w;
  vec2 sway = sin(17.0 * place.yx + 6.0 * place + vec2(1.7, -1.3) * time);
  float web = texture(noise, place + 0.022 * sway + vec2(0.012, 0.007) * time).g;
  return 0.66 + web * (1.25 + 0.7 * sway.x * sway.y);
}

vec3 lit(vec3 albedo, vec3 normal, vec3 bumped, vec3 way) {
  vec3 sunlight = setting.sunlight * sunshine_at(point.shadow.xyz, true);
  if (IS_UNDERWATER) sunlight = (0.15 + 0.85 * sunlight) * caustics();
  float facing = saturate(dot(bumped, setting.sun)) * saturate(8.0 * dot(normal, setting.sun));
  vec3 color = albedo * (sunlight * facing + point.normal.w * ambient_on(bumped));
  if (VARIANT == FINISH_MATTE) color += shine_on(normal, way, 0.22, sunlight);
  return color * daylight_at(point.shadow.w) + albedo * lamplight_on(point.ray.xyz, bumped);
}

vec3 water(vec3 normal, vec3 way) {
  vec2 place = point.under;
  float time = point.color.w;
  vec2 slope = texture(noise, vec2(1.3, 2.2) * place + 0.008 * time).ba +
               texture(noise, vec2(4.7, 6.1) * place.yx - 0.017 * time).ab - 1.0;
  vec3 wave = normalize(normal + 0.5 * vec3(slope.x, 0.0, slope.y));
  vec3 mirrored = reflect(way, wave);
  mirrored.y = abs(mirrored.y);
  float glint = squared(squared(saturate(60.0 * dot(mirrored, setting.sun) - 59.0)));
  float mirroring = 0.03 + 0.7 * squared(squared(1.0 - abs(dot(wave, way))));
  // Water's color is scattered from within, so shadows are ignored.
  vec3 deep = point.color.rgb * (ambient_on(wave) + setting.sunlight * saturate(dot(wave, setting.sun)));
  return mix(deep, HAS_PANORAMA ? panorama_along(mirrored) : air(mirrored), mirroring) +
         2.5 * glint * setting.sunlight;
}

/// Projects the texture along the normal's dominant axis. Its knobs hide the seams.
vec3 rocky(vec3 normal, vec3 way) {
  vec3 facing = abs(normal);
  bool is_level = facing.y + point.growth.z - 0.5 > max(facing.x, facing.z);
  bool faces_x = !is_level && facing.x + point.growth.z - 0.5 > facing.z;
  vec2 place = vec2(faces_x ? point.grain.z : point.grain.x, is_level ? point.grain.z : point.grain.y);
  vec4 rough = textureLod(rock, place, log2(1.5 * point.grain.w * dot(point.ray.xyz, way)));
  vec2 slope = 2.0 * rough.ba - 1.0;
  vec3 bump = vec3(faces_x ? 0.0 : slope.x, is_level ? 0.0 : slope.y,
                   is_level ? slope.y : (faces_x ? slope.x : 0.0));

  vec3 albedo = point.color.rgb * (0.2 + 1.5 * rough.r);
  if (IS_UNDERWATER) {
    float sandy = saturate(14.0 * normal.y - 12.0 * point.growth.w - 3.0 * rough.r - 5.5);
    albedo = mix(reef_color(albedo, normal, rough), vec3(0.6, 0.48, 0.28), sandy);
    bump *= 1.0 - 0.9 * sandy;
  } else if (!IS_DARK) {
    albedo = hill_color(albedo, normal, rough);
  }
  return lit(albedo, normal, 0.9 * normal + bump, way);
}

vec3 surface_light(vec3 way) {
  vec3 normal = normalize(point.normal.xyz) * (gl_FrontFacing ? 1.0 : -1.0);
  vec3 albedo = point.color.rgb;
  if (VARIANT == FINISH_WATER) return water(normal, way);
  if (VARIANT == FINISH_MATTE) return lit(albedo, normal, normal, way);
  if (VARIANT == FINISH_GROUND) {
    if (!IS_UNDERWATER) albedo *= 0.9 + 0.2 * texture(noise, 1.3 * point.under).r;
    return lit(albedo, normal, normal, way);
  }
  return rocky(normal, way);
}

void main() {
  if (VARIANT == FINISH_HOLDOUT || (IS_FLAT && gl_FrontFacing)) {
    result = backdrop(outlook_at(gl_FragCoord.xy));
  } else if (IS_FLAT) {
    result = vec4(develop((IS_DARK ? 0.12 : 0.6) * point.color.rgb), 1.0);
  } else {
    Sight sight = sight_of(point.ray);
    // A plane must fade into the panorama's horizon without a seam.
    if (HAS_PANORAMA && VARIANT >= FINISH_WATER) {
      sight.added = panorama_along(sight.way) * (1.0 - sight.through);
    }
    result = vec4(develop(surface_light(sight.way) * sight.through + sight.added), 1.0);
  }
  // A 2D world is the slice z = 0. With everything in front of it discarded, back faces show
  // exactly where the slice is inside the solid.
  if (IS_FLAT && point.ray.z > 0.0) discard;
}
