// Lighting terms: shadows, ambient light, the spotlight and specular reflection.

layout(binding = BIND_SET_SHADOW) uniform sampler2DShadow set_shadow;
layout(binding = BIND_AGENT_SHADOW) uniform sampler2DShadow agent_shadow;

/// Shadow map coordinates, with a normal offset to prevent self-shadowing.
vec3 shadow_place_of(vec3 point, vec3 normal) {
  vec3 lifted = point + view.shadow_texel * (1.5 * normal + setting.sun);
  vec3 place = (view.to_shadow * vec4(lifted, 1.0)).xyz;
  return vec3(0.5 + 0.5 * place.xy, place.z);
}

/// The fraction of sunlight that reaches a point. Agents are too small to shadow each other.
float sunshine_at(vec3 place, bool is_of_set) {
  place.z = max(place.z, 1e-6);
  float share = SET_CASTS ? textureLod(set_shadow, place, 0.0) : 1.0;
  if (AGENTS_CAST && is_of_set) share *= 0.2 + 0.8 * textureLod(agent_shadow, place, 0.0);
  return share;
}

/// Water absorbs daylight with depth, red first.
vec3 daylight_at(float height) {
  if (!IS_UNDERWATER || IS_FLAT) return vec3(1.0);
  float depth = clamp(setting.box_high.y - height, 0.0, setting.box_high.y - setting.box_low.y);
  return 1.0 / (1.0 + depth * setting.murk.g * vec3(1.0, 0.4, 0.3));
}

/// `ray` is from the eye to the surface. The spotlight casts no shadows.
vec3 lamplight_on(vec3 ray, vec3 normal) {
  if (setting.has_lamp == 0.0) return vec3(0.0);
  vec3 offset = ray - view.lamp.xyz;
  float range_squared = max(dot(offset, offset), 1e-12);
  vec3 way = offset * inversesqrt(range_squared);
  float cone = smoothstep(0.91, 0.96, dot(way, view.beam.xyz));
  float facing = 0.3 + 0.7 * saturate(-dot(way, normal));
  return vec3(6.0, 4.8, 2.8) * (cone * facing / (1.0 + 8.0 * range_squared * view.lamp.w));
}

vec3 ambient_on(vec3 normal) { return max((setting.ambient * vec4(normal, 1.0)).rgb, 0.0); }

/// The sun's highlight, plus a Fresnel reflection of the ambient light.
vec3 shine_on(vec3 normal, vec3 way, float gloss, vec3 sunlight) {
  vec3 mirrored = reflect(way, normal);
  float lobe = squared(squared(squared(saturate(dot(mirrored, setting.sun)))));
  float glancing = squared(squared(1.0 - abs(dot(normal, way))));
  return gloss * (0.5 * lobe * mix(1.0, lobe, gloss) * sunlight +
                  0.3 * glancing * ambient_on(mirrored));
}
