// An obstacle or the floor. The variant is the finish.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/fog.glsl"
#include "render/shaders/backdrop.glsl"
#include "render/shaders/shading.glsl"
#include "render/shaders/obstacle.glsl"

layout(location = 0) in ObstacleVaryings point;
layout(location = 0) out vec4 result;
layout(location = 1) out vec4 blur;

layout(binding = BIND_ROCK) uniform sampler2D rock;
layout(binding = BIND_TEXTURES) uniform sampler2DArray textures;
/// Red is the sunlight that agents take. Green is that times their mean height.
layout(binding = BIND_SHADE) uniform sampler2D shade_map;

/// Rock under water has a crust of algae and sponge, in patches.
vec3 reef_color(vec3 stone, vec4 texel) {
  float hue = 2.6 * point.masks.y + 0.9 * texel.g - 1.25;
  vec3 crust = mix(vec3(0.3, 0.1, 0.22), vec3(0.4, 0.17, 0.08), saturate(4.0 * hue - 1.2));
  crust = mix(crust, vec3(0.26, 0.19, 0.07), saturate(4.0 * hue - 2.2));
  float alive = saturate(9.0 * texel.g + 5.0 * point.masks.x + 2.0 * texel.r - 7.6);
  return mix(stone, crust * (0.15 + 1.5 * texel.r), 0.85 * alive);
}

vec3 hill_color(vec3 stone, vec3 normal, vec4 texel) {
  vec3 grass = mix(vec3(0.1, 0.2, 0.035), vec3(0.26, 0.3, 0.07), point.masks.y);
  float grassy = saturate(7.0 * normal.y + 4.0 * point.masks.x - 2.5 * texel.r - 4.8);
  return mix(stone, grass * (0.7 + 0.7 * texel.r), grassy);
}

/// Animated caustics, which sway and fade in patches.
float caustics() {
  vec2 uv = 6.0 * point.ground_uv.xy;
  float time = point.color.w;
  vec2 sway = sin(17.0 * uv.yx + 6.0 * uv + vec2(1.7, -1.3) * time);
  float web = texture(noise, uv + 0.022 * sway + vec2(0.012, 0.007) * time).g;
  return 0.66 + web * (1.25 + 0.7 * sway.x * sway.y);
}

/// Only what lies below the agents is in their shade.
float agents_shade() {
  if (scene.shade == 0.0) return 0.0;
  vec2 texel = textureLod(shade_map, clamp(point.shadow.xy, 0.0, 1.0), 0.0).rg;
  return clamp(14.0 * (texel.g - texel.r * point.ground_uv.z) + texel.r, 0.0, texel.r);
}

vec3 lit(vec3 albedo, vec3 normal, vec3 bumped, vec3 dir) {
  vec3 sunlight = scene.sunlight * sun_visibility(point.shadow.xyz, true);
  float shade = agents_shade();
  if (IS_UNDERWATER) sunlight = (0.12 + 0.88 * (1.0 - shade) * sunlight) * caustics();
  float facing = saturate(dot(bumped, scene.sun)) * saturate(8.0 * dot(normal, scene.sun));
  vec3 color = albedo * (sunlight * facing + point.normal.w * (1.0 - 0.35 * shade) * ambient_on(bumped));
  if (VARIANT == FINISH_MATTE || VARIANT == FINISH_TEXTURED) color += specular_on(normal, dir, 0.22, sunlight);
  return color * daylight_at(point.shadow.w) + albedo * spotlight_on(point.ray.xyz, bumped);
}

vec3 water(vec3 normal, vec3 dir) {
  vec2 uv = point.ground_uv.xy;
  float time = point.color.w;
  vec2 slope = texture(noise, vec2(1.3, 2.2) * uv + 0.008 * time).ba +
               texture(noise, vec2(4.7, 6.1) * uv.yx - 0.017 * time).ab - 1.0;
  vec3 wave = normalize(normal + 0.5 * vec3(slope.x, 0.0, slope.y));
  vec3 reflected = reflect(dir, wave);
  reflected.y = abs(reflected.y);
  float glint = squared(squared(saturate(60.0 * dot(reflected, scene.sun) - 59.0)));
  float reflectance = 0.03 + 0.7 * squared(squared(1.0 - abs(dot(wave, dir))));
  // Water's color is scattered from within, so shadows are ignored.
  vec3 deep = point.color.rgb * (ambient_on(wave) + scene.sunlight * saturate(dot(wave, scene.sun)));
  return mix(deep, HAS_PANORAMA ? panorama_along(reflected) : fog_color(reflected), reflectance) +
         2.5 * glint * scene.sunlight;
}

/// Projects the texture along the dominant axis of the triangle itself. The smooth normal only breaks
/// near ties, as at the foot of a wall it would smear the texture into stripes.
vec3 rocky(vec3 normal, vec3 dir) {
  vec3 face = cross(dFdx(point.rock_uv.xyz), dFdy(point.rock_uv.xyz));
  vec3 facing = abs(face) * inversesqrt(max(dot(face, face), 1e-36)) + 0.35 * abs(normal);
  float jitter = 0.3 * (point.masks.z - 0.5);
  bool faces_y = facing.y + jitter > max(facing.x, facing.z);
  bool faces_x = !faces_y && facing.x + jitter > facing.z;
  vec2 uv = vec2(faces_x ? point.rock_uv.z : point.rock_uv.x, faces_y ? point.rock_uv.z : point.rock_uv.y);
  vec4 texel = textureLod(rock, uv, log2(1.5 * point.rock_uv.w * dot(point.ray.xyz, dir)));
  vec2 slope = 2.0 * texel.ba - 1.0;
  vec3 bump = vec3(faces_x ? 0.0 : slope.x, faces_y ? 0.0 : slope.y,
                   faces_y ? slope.y : (faces_x ? slope.x : 0.0));

  vec3 albedo = point.color.rgb * (0.2 + 1.5 * texel.r);
  if (IS_UNDERWATER) {
    float sandy = saturate(14.0 * normal.y - 12.0 * point.masks.w - 3.0 * texel.r - 5.5);
    albedo = mix(reef_color(albedo, texel), vec3(0.6, 0.48, 0.28), sandy);
    bump *= 1.0 - 0.9 * sandy;
  } else if (!IS_DARK) {
    albedo = hill_color(albedo, normal, texel);
  }
  return lit(albedo, normal, 0.9 * normal + bump, dir);
}

vec3 surface_light(vec3 dir) {
  vec3 normal = normalize(point.normal.xyz) * (gl_FrontFacing ? 1.0 : -1.0);
  vec3 albedo = point.color.rgb;
  if (VARIANT == FINISH_WATER) return water(normal, dir);
  if (VARIANT == FINISH_MATTE) return lit(albedo, normal, normal, dir);
  if (VARIANT == FINISH_TEXTURED) {
    vec4 texel = mix(texture(textures, point.rock_uv.xyz), vec4(1.0), step(point.rock_uv.z, -0.5));
    if (texel.a < 0.4) discard;
    return lit(albedo * texel.rgb, normal, normal, dir);
  }
  if (VARIANT == FINISH_GROUND) {
    if (!IS_UNDERWATER) albedo *= 0.9 + 0.2 * texture(noise, 1.3 * point.ground_uv.xy).r;
    return lit(albedo, normal, normal, dir);
  }
  return rocky(normal, dir);
}

void main() {
  blur = blur_of(point.blurring);
  // An opaque holdout shows the backdrop, which does not move with it.
  if (VARIANT == FINISH_HOLDOUT && !IS_TRANSPARENT) {
    vec3 dir = backdrop_varyings(gl_FragCoord.xy).dir.xyz / view.focal;
    blur = backdrop_blur(blur_varyings(vec4(dir, 0.0), vec3(0.0)));
  }
  if (VARIANT == FINISH_HOLDOUT || (IS_2D && gl_FrontFacing)) {
    result = backdrop(backdrop_varyings(gl_FragCoord.xy));
  } else if (IS_2D) {
    result = vec4(tone_map((IS_DARK ? 0.12 : 0.6) * point.color.rgb), 1.0);
  } else {
    Fog fog = fog_along(point.ray);
    // A plane must fade into the panorama's horizon without a seam.
    if (HAS_PANORAMA && (VARIANT == FINISH_WATER || VARIANT == FINISH_GROUND)) {
      fog.inscatter = panorama_along(fog.dir) * (1.0 - fog.transmittance);
    }
    result = vec4(tone_map(surface_light(fog.dir) * fog.transmittance + fog.inscatter), 1.0);
  }
  // A 2D world is the slice z = 0. With everything in front of it discarded, back faces show
  // exactly where the slice is inside the solid.
  if (IS_2D && point.ray.z > 0.0) discard;
}
