// The color of the backdrop, for fragment shaders.

/// Red is fractal noise, green is caustics, and blue and alpha are the slope of red.
layout(binding = BIND_NOISE) uniform sampler2D noise;
layout(binding = BIND_PANORAMA) uniform sampler2D panorama;

vec3 panorama_along(vec3 dir) {
  vec2 uv = vec2(0.5 + atan(dir.x, -dir.z) / (2.0 * PI), acos(clamp(dir.y, -1.0, 1.0)) / PI);
  return textureLod(panorama, uv, 0.0).rgb;
}

/// Clouds lie on a shallow dome. Each is lit where it is thinner towards the sun.
vec3 sky_along(vec3 dir, float time) {
  float height = abs(dir.y);
  vec2 uv = dir.xz * (0.17 / (height + 0.12)) + (dir.y < 0.0 ? 0.37 : 0.0) + time * 0.0012;
  float density = texture(noise, uv).r;
  float sunward = texture(noise, uv + 0.012 * scene.sun.xz - 0.02 * scene.sun.y * dir.xz).r;
  float depth = density - (0.78 - 0.55 * scene.clouds);
  float cover = smoothstep(0.0, 0.2, depth) * smoothstep(0.0, 0.14, height);
  cover *= min(8.0 * scene.clouds, 0.95);

  vec3 clear = fog_color(dir);
  float lit = saturate(0.75 + 5.0 * (density - sunward) - 1.3 * depth);
  vec3 cloud = 0.45 * (clear + scene.horizon) + lit * (0.42 * scene.sunlight + 0.2 * scene.sun_haze);
  float disc = smoothstep(0.99982, 0.99992, dot(dir, scene.sun)) * step(0.0, dir.y);
  return mix(clear + 40.0 * disc * scene.sunlight, cloud, cover);
}

/// The surface from below. Its slopes bend the rays into and out of Snell's window, where the sky is.
vec3 surface_along(vec3 dir, vec3 eye, float time) {
  float range = eye.z / max(dir.y, 0.01);
  vec2 uv = eye.xy + range * dir.xz;
  vec2 slope = texture(noise, vec2(0.55, 0.8) * uv + 0.011 * time).ba + texture(noise, vec2(1.3, 0.9) * uv.yx - 0.015 * time).ab - 1.0;
  float steepness = dir.y + 1.5 * dot(slope, dir.xz);
  float window = smoothstep(0.3, 0.85, steepness);
  float sunward = squared(squared(saturate(dot(dir + vec3(slope.x, 0.0, slope.y), scene.sun))));
  vec3 light = (0.35 * window + 0.42 * (steepness - dir.y)) * (scene.zenith + 0.12) + window * (0.1 + 0.7 * squared(sunward)) * scene.sunlight;
  return light * (scene.ripples * smoothstep(0.03, 0.3, dir.y) / (1.0 + squared(0.9 * range * scene.world_diagonal * scene.extinction.g)));
}

/// Adds light shafts that fan out from the sun.
vec3 water_along(vec3 dir, vec3 eye, float time) {
  vec2 around_sun = (dir - scene.sun * dot(dir, scene.sun)).xz;
  vec2 fan = around_sun * inversesqrt(dot(around_sun, around_sun) + 0.02);
  float bearing = 11.0 * fan.x + 5.0 * fan.y;
  float shaft = sin(bearing + 0.3 * time) + sin(2.3 * bearing - 0.5 * time) + sin(4.1 * bearing + 0.4 * time);
  float shafts = squared(saturate(0.3 * shaft + 0.2) * saturate(min(1.3 * dir.y + 0.55, 5.0 * dir.y)));
  vec3 color = fog_color(dir) * (1.0 + 0.8 * shafts);
  return scene.ripples > 0.0 ? max(color + surface_along(dir, eye, time), 0.5 * color) : color;
}

/// A vignette, from the horizon color in the center to the zenith color in the corners. It is
/// darker outside a 2D world's box.
vec3 dark_at(vec4 coords) {
  vec3 color = mix(scene.horizon, scene.zenith, 4.0 * dot(coords.xy, coords.xy));
  if (!IS_2D) return color;
  vec2 outside = max(scene.box_low.xy - coords.zw, coords.zw - scene.box_high.xy);
  return color * (1.0 - 0.7 * scene.is_bounded * step(0.0, max(outside.x, outside.y)));
}

/// Adds up to half a quantization step of interleaved gradient noise (Jimenez), to hide banding.
vec4 dithered(vec3 color) {
  float grain = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
  return vec4(color + (grain - 0.5) * max(0.008 * sqrt(max(color.g, 0.0)), 0.0003), 1.0);
}

/// A 2D or dark backdrop is fixed to the image, so it never blurs.
vec4 backdrop_blur(BlurVaryings point) { return IS_2D || IS_DARK ? vec4(0.0, 0.0, 0.0, 1.0) : blur_of(point); }

vec4 backdrop(BackdropVaryings varyings) {
  if (IS_TRANSPARENT) return vec4(0.0);
  if (IS_DARK) return dithered(tone_map(dark_at(varyings.coords)));
  vec3 dir = normalize(varyings.dir.xyz);
  float time = varyings.dir.w;
  if (HAS_PANORAMA) {
    vec3 color = panorama_along(dir);
    return vec4(IS_HDR ? tone_map(color) : color * scene.exposure, 1.0);
  }
  return dithered(tone_map(IS_UNDERWATER ? water_along(dir, varyings.surface, time) : sky_along(dir, time)));
}
