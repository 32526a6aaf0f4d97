// What is seen where there is nothing else, for fragment shaders.

/// Its channels are billows, the web of caustics, and the slope of a rough surface.
layout(binding = BIND_NOISE) uniform sampler2D noise;
layout(binding = BIND_PANORAMA) uniform sampler2D panorama;

/// The bright web that waves throw, with a mean of about a quarter.
float caustics(vec2 place) {
  vec2 drift = view.time * vec2(0.021, 0.013);
  return min(texture(noise, place + drift).g, 0.7) *
         (0.4 + 2.0 * texture(noise, 0.83 * place.yx - drift).g) * 1.5;
}

vec3 panorama_along(vec3 way) {
  vec2 place = vec2(0.5 + atan(way.x, -way.z) / (2.0 * PI), acos(clamp(way.y, -1.0, 1.0)) / PI);
  return textureLod(panorama, place, 0.0).rgb;
}

/// Clouds lie on a shallow dome. Each is lit where it is thinner towards the sun.
vec3 sky_along(vec3 way) {
  float height = abs(way.y);
  vec2 place = way.xz * (0.17 / (height + 0.12)) + (way.y < 0.0 ? 0.37 : 0.0) + view.time * 0.0012;
  float billow = texture(noise, place).r;
  float sunward = texture(noise, place + 0.012 * light.sun.xz - 0.02 * light.sun.y * way.xz).r;
  float depth = billow - (0.78 - 0.55 * light.clouds);
  float cover = smoothstep(0.0, 0.2, depth) * smoothstep(0.0, 0.14, height);
  cover *= min(8.0 * light.clouds, 0.95);

  vec3 clear = air(way);
  float lit = saturate(0.75 + 5.0 * (billow - sunward) - 1.3 * depth);
  vec3 cloud = 0.45 * (clear + light.horizon) + lit * (0.42 * light.sunlight + 0.2 * light.sun_haze);
  float disc = smoothstep(0.99982, 0.99992, dot(way, light.sun)) * step(0.0, way.y);
  return mix(clear + 5.0 * disc * light.sunlight, cloud, cover);
}

/// Shafts fan out from the sun, and the surface glitters overhead.
vec3 water_along(vec3 way) {
  vec2 round_sun = (way - light.sun * dot(way, light.sun)).xz;
  vec2 fan = round_sun * inversesqrt(dot(round_sun, round_sun) + 0.02);
  float shaft = textureLod(noise, 0.55 * fan + view.time * 0.008, 2.0).r;
  float shafts = smoothstep(0.42, 0.8, shaft) * squared(saturate(1.1 * way.y + 0.4));
  float glitter = texture(noise, way.xz * (0.6 / max(way.y, 0.05)) + view.time * 0.02).g;
  return air(way) * (1.0 + 1.1 * shafts) +
         light.zenith * (0.9 * glitter * squared(saturate(way.y - 0.12)));
}

/// Darker towards the corners, and darker again outside the box of a flat world.
vec3 dark_at(vec2 offset) {
  vec3 color = light.horizon * (1.0 - 2.4 * dot(offset, offset) / dot(view.pixels, view.pixels));
  if (!IS_FLAT) return color;
  vec2 point = (view.eye + (offset.x * view.right - offset.y * view.up) / view.focal).xy;
  vec2 outside = max(view.box_low.xy - point, point - view.box_high.xy);
  return color * (1.0 - 0.7 * view.has_edges * step(0.0, max(outside.x, outside.y)));
}

/// Adds half a step of the screen's, so that slow gradients show no bands. The pattern is
/// Jimenez's interleaved gradient noise.
vec4 dithered(vec3 color) {
  float grain = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
  return vec4(color + (grain - 0.5) * max(0.008 * sqrt(max(color.g, 0.0)), 0.0003), 1.0);
}

vec4 backdrop() {
  if (IS_TRANSPARENT) return vec4(0.0);
  vec2 offset = gl_FragCoord.xy - 0.5 * view.pixels;
  if (IS_DARK) return dithered(develop(dark_at(offset)));

  // A flat world hangs upright before the horizon.
  vec3 way = IS_FLAT ? vec3(offset.x, 0.55 * view.pixels.y - offset.y, -1.5 * view.pixels.y)
                     : view.focal * view.forward + offset.x * view.right - offset.y * view.up;
  way = normalize(way);
  if (HAS_PANORAMA) {
    vec3 color = panorama_along(way);
    return vec4(IS_HDR ? develop(color) : color * light.exposure, 1.0);
  }
  return dithered(develop(IS_UNDERWATER ? water_along(way) : sky_along(way)));
}
