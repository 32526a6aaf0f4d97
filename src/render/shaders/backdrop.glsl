// The color of the backdrop, for fragment shaders.

/// Red is fractal noise, green is caustics, and blue and alpha are the slope of red.
layout(binding = BIND_NOISE) uniform sampler2D noise;
layout(binding = BIND_PANORAMA) uniform sampler2D panorama;

vec3 panorama_along(vec3 way) {
  vec2 place = vec2(0.5 + atan(way.x, -way.z) / (2.0 * PI), acos(clamp(way.y, -1.0, 1.0)) / PI);
  return textureLod(panorama, place, 0.0).rgb;
}

/// Clouds lie on a shallow dome. Each is lit where it is thinner towards the sun.
vec3 sky_along(vec3 way, float time) {
  float height = abs(way.y);
  vec2 place = way.xz * (0.17 / (height + 0.12)) + (way.y < 0.0 ? 0.37 : 0.0) + time * 0.0012;
  float billow = texture(noise, place).r;
  float sunward = texture(noise, place + 0.012 * setting.sun.xz - 0.02 * setting.sun.y * way.xz).r;
  float depth = billow - (0.78 - 0.55 * setting.clouds);
  float cover = smoothstep(0.0, 0.2, depth) * smoothstep(0.0, 0.14, height);
  cover *= min(8.0 * setting.clouds, 0.95);

  vec3 clear = air(way);
  float lit = saturate(0.75 + 5.0 * (billow - sunward) - 1.3 * depth);
  vec3 cloud = 0.45 * (clear + setting.horizon) + lit * (0.42 * setting.sunlight + 0.2 * setting.sun_haze);
  float disc = smoothstep(0.99982, 0.99992, dot(way, setting.sun)) * step(0.0, way.y);
  return mix(clear + 40.0 * disc * setting.sunlight, cloud, cover);
}

/// Adds light shafts that fan out from the sun.
vec3 water_along(vec3 way, float time) {
  vec2 round_sun = (way - setting.sun * dot(way, setting.sun)).xz;
  vec2 fan = round_sun * inversesqrt(dot(round_sun, round_sun) + 0.02);
  float bearing = 11.0 * fan.x + 5.0 * fan.y;
  float shaft = sin(bearing + 0.3 * time) + sin(2.3 * bearing - 0.5 * time) + sin(4.1 * bearing + 0.4 * time);
  float shafts = squared(saturate(0.3 * shaft + 0.2) * saturate(min(1.3 * way.y + 0.55, 5.0 * way.y)));
  return air(way) * (1.0 + 0.8 * shafts);
}

/// A vignette, from the horizon color in the center to the zenith color in the corners. It is
/// darker outside a 2D world's box.
vec3 dark_at(vec4 places) {
  vec3 color = mix(setting.horizon, setting.zenith, 4.0 * dot(places.xy, places.xy));
  if (!IS_FLAT) return color;
  vec2 outside = max(setting.box_low.xy - places.zw, places.zw - setting.box_high.xy);
  return color * (1.0 - 0.7 * setting.has_edges * step(0.0, max(outside.x, outside.y)));
}

/// Adds up to half a quantization step of interleaved gradient noise (Jimenez), to hide banding.
vec4 dithered(vec3 color) {
  float grain = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
  return vec4(color + (grain - 0.5) * max(0.008 * sqrt(max(color.g, 0.0)), 0.0003), 1.0);
}

vec4 backdrop(Outlook outlook) {
  if (IS_TRANSPARENT) return vec4(0.0);
  if (IS_DARK) return dithered(develop(dark_at(outlook.places)));
  vec3 way = normalize(outlook.way.xyz);
  float time = outlook.way.w;
  if (HAS_PANORAMA) {
    vec3 color = panorama_along(way);
    return vec4(IS_HDR ? develop(color) : color * setting.exposure, 1.0);
  }
  return dithered(develop(IS_UNDERWATER ? water_along(way, time) : sky_along(way, time)));
}
