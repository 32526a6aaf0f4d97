// Distance fog, for each style: sky, underwater and dark.

/// The color of the fog at infinite distance along `dir`.
vec3 fog_color(vec3 dir) {
  if (IS_DARK || HAS_PANORAMA) return scene.horizon;
  float sunward = squared(squared(0.5 + 0.5 * dot(dir, scene.sun)));
  if (IS_UNDERWATER) {
    float deep = smoothstep(-0.75, 0.1, dir.y);
    return mix(scene.horizon * (0.25 + 0.75 * deep), scene.zenith, squared(saturate(dir.y + 0.15))) +
           scene.sun_haze * squared(sunward);
  }
  float height = abs(dir.y);
  float thin = height * 1.2 / (height + 0.2);
  vec3 above = mix(scene.horizon, scene.zenith, thin);
  float halo = squared(squared(squared(sunward)));
  return above * (1.0 + 0.45 * min(dir.y, 0.0)) +
         scene.sun_haze * (sunward * squared(1.0 - thin) + 0.3 * halo);
}

/// The fog between the eye and a point. The eye sees `color * transmittance + inscatter`.
struct Fog {
  vec3 dir;
  vec3 transmittance;
  vec3 inscatter;
};

Fog fog_along(vec4 ray) {
  if (IS_2D) return Fog(vec3(0.0, 0.0, -1.0), vec3(1.0), vec3(0.0));
  float range = max(length(ray.xyz), 1e-12);
  vec3 dir = ray.xyz * (1.0 / range);
  float fog_distance = max(range - ray.w, 0.0);
  vec3 transmittance = IS_UNDERWATER ? exp(-fog_distance * scene.extinction) : vec3(exp(-fog_distance * scene.extinction.g));
  return Fog(dir, transmittance, fog_color(dir) * (1.0 - transmittance));
}
