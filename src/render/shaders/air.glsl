// Distance fog, for each style: sky, underwater and dark.

/// The color of the fog at infinite distance along `dir`.
vec3 air(vec3 way) {
  if (IS_DARK || HAS_PANORAMA) return setting.horizon;
  float sunward = squared(squared(0.5 + 0.5 * dot(way, setting.sun)));
  if (IS_UNDERWATER) {
    float deep = smoothstep(-0.75, 0.1, way.y);
    return mix(setting.horizon * (0.25 + 0.75 * deep), setting.zenith, squared(saturate(way.y + 0.15))) +
           setting.sun_haze * squared(sunward);
  }
  float height = abs(way.y);
  float thin = height * 1.2 / (height + 0.2);
  vec3 above = mix(setting.horizon, setting.zenith, thin);
  float halo = squared(squared(squared(sunward)));
  return above * (1.0 + 0.45 * min(way.y, 0.0)) +
         setting.sun_haze * (sunward * squared(1.0 - thin) + 0.3 * halo);
}

/// The fog between the eye and a point. The eye sees `color * transmittance + inscatter`.
struct Sight {
  vec3 way;
  vec3 through;
  vec3 added;
};

Sight sight_of(vec4 ray) {
  if (IS_FLAT) return Sight(vec3(0.0, 0.0, -1.0), vec3(1.0), vec3(0.0));
  float range = max(length(ray.xyz), 1e-12);
  vec3 way = ray.xyz * (1.0 / range);
  float hazy = max(range - ray.w, 0.0);
  vec3 through = IS_UNDERWATER ? exp(-hazy * setting.murk) : vec3(exp(-hazy * setting.murk.g));
  return Sight(way, through, air(way) * (1.0 - through));
}
