// What lies between the eye and a thing: the air, the water or the dark.

/// The light that comes from far off along `way`.
vec3 air(vec3 way) {
  if (IS_DARK || HAS_PANORAMA) return light.horizon;
  float sunward = squared(squared(0.5 + 0.5 * dot(way, light.sun)));
  if (IS_UNDERWATER) {
    float deep = smoothstep(-0.75, 0.1, way.y);
    return mix(light.horizon * (0.25 + 0.75 * deep), light.zenith, squared(saturate(way.y + 0.15))) +
           light.sun_haze * squared(sunward);
  }
  float height = abs(way.y);
  float thin = height * 1.25 / (height + 0.25);
  vec3 above = mix(light.horizon, light.zenith, thin);
  float halo = squared(squared(squared(sunward)));
  return above * (1.0 + 0.45 * min(way.y, 0.0)) +
         light.sun_haze * (sunward * squared(1.0 - thin) + 0.35 * halo);
}

/// A point as the eye has it. Its light is multiplied by `through`, and `added` to.
struct Sight {
  vec3 way;
  float range;
  vec3 through;
  vec3 added;
};

Sight sight_of(vec3 point) {
  if (IS_FLAT) return Sight(view.forward, 1.0, vec3(1.0), vec3(0.0));
  vec3 offset = point - view.eye;
  float range = max(length(offset), 1e-12);
  vec3 way = offset / range;
  float hazy = max(range - light.clear_distance, 0.0);
  vec3 through = IS_UNDERWATER ? exp(-hazy * light.murk) : vec3(exp(-hazy * light.murk.g));
  return Sight(way, range, through, air(way) * (1.0 - through));
}
