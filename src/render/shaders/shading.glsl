// Lighting terms: shadows, ambient light, the spotlight and specular reflection.

layout(binding = BIND_OBSTACLE_SHADOW) uniform sampler2DShadow obstacle_shadow;
layout(binding = BIND_AGENT_SHADOW) uniform sampler2DShadow agent_shadow;

/// Shadow map coordinates, with a normal offset to prevent self-shadowing.
vec3 shadow_coords(vec3 point, vec3 normal) {
  vec3 lifted = point + view.shadow_texel * (1.5 * normal + scene.sun);
  vec3 coords = (view.to_shadow * vec4(lifted, 1.0)).xyz;
  return vec3(0.5 + 0.5 * coords.xy, coords.z);
}

/// The fraction of sunlight that reaches a point. Agents are too small to shadow each other.
float sun_visibility(vec3 coords, bool with_agent_shadows) {
  coords.z = max(coords.z, 1e-6);
  float fraction = OBSTACLE_SHADOWS ? textureLod(obstacle_shadow, coords, 0.0) : 1.0;
  if (AGENT_SHADOWS && with_agent_shadows) fraction *= 0.2 + 0.8 * textureLod(agent_shadow, coords, 0.0);
  return fraction;
}

/// Water absorbs daylight with depth, red first.
vec3 daylight_at(float height) {
  if (!IS_UNDERWATER || IS_2D) return vec3(1.0);
  float depth = clamp(scene.box_high.y - height, 0.0, scene.box_high.y - scene.box_low.y);
  return 1.0 / (1.0 + depth * scene.extinction.g * vec3(1.0, 0.4, 0.3));
}

/// `ray` is from the eye to the surface. The spotlight casts no shadows.
vec3 spotlight_on(vec3 ray, vec3 normal) {
  if (scene.has_spotlight == 0.0) return vec3(0.0);
  vec3 offset = ray - view.spotlight.xyz;
  float range_squared = max(dot(offset, offset), 1e-12);
  vec3 dir = offset * inversesqrt(range_squared);
  float cone = smoothstep(0.91, 0.96, dot(dir, view.beam.xyz));
  float facing = 0.3 + 0.7 * saturate(-dot(dir, normal));
  return vec3(6.0, 4.8, 2.8) * (cone * facing / (1.0 + 8.0 * range_squared * view.spotlight.w));
}

/// A fish's scales are upright mirrors. They show the water beside it until it rolls or turns them
/// towards the sun. `flank` is the normal of its side, and `dir` is from the eye.
float flash_on(vec3 flank, vec3 dir) {
  vec3 reflected = reflect(dir, normalize(flank + vec3(0.0, 0.12, 0.0)));
  float lobe = saturate(dot(reflected, normalize(scene.sun * vec3(2.0, 1.0, 2.0))) * 1.25 + 0.08);
  return 2.2 * scene.silver * squared(squared(lobe));
}

vec3 ambient_on(vec3 normal) { return max((scene.ambient * vec4(normal, 1.0)).rgb, 0.0); }

/// The sun's highlight, plus a Fresnel reflection of the ambient light.
vec3 specular_on(vec3 normal, vec3 dir, float gloss, vec3 sunlight) {
  vec3 reflected = reflect(dir, normal);
  float lobe = squared(squared(squared(saturate(dot(reflected, scene.sun)))));
  float fresnel = squared(squared(1.0 - abs(dot(normal, dir))));
  return gloss * (0.5 * lobe * mix(1.0, lobe, gloss) * sunlight +
                  0.3 * fresnel * ambient_on(reflected));
}
