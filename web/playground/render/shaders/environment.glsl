// The light, the fog and the backdrop of each style.
uniform vec3 zenith, horizon, haze, sun, sunlight, ambientAbove, ambientBelow;
uniform float extinction, clouds;
uniform sampler2D noise;

vec3 ambient(vec3 normal) { return mix(ambientBelow, ambientAbove, 0.5 + 0.5 * (FLAT == 1 ? normal.z : normal.y)); }

#if SHADOWS
uniform sampler2DShadow shadowMap;

float sunVisibility(vec3 point, vec3 normal) {
  float texel = 1.0 / float(textureSize(shadowMap, 0).x);
  vec3 at = 0.5 + 0.5 * fromSun(point + diagonal() * texel * (2.0 * normal + 2.0 * sun));
  float total = 0.0;
  for (int k = 0; k < 4; ++k) {
    total += textureLod(shadowMap, at + vec3(texel * (vec2(k & 1, k >> 1) - 0.5), 0.0), 0.0);
  }
  return largest(abs(at - 0.5)) < 0.499 ? total / 4.0 : 1.0;
}
#else
float sunVisibility(vec3 point, vec3 normal) { return 1.0; }
#endif

// Water absorbs daylight with depth, red first.
vec3 daylight(vec3 point) {
  float depth = clamp(boxCenter.y + 0.5 * boxSize.y - point.y, 0.0, boxSize.y);
  return UNDERWATER == 1 ? 1.0 / (1.0 + depth * extinction * vec3(1.0, 0.4, 0.3)) : vec3(1.0);
}

vec3 fogColor(vec3 dir) {
  float sunward = pow(saturate(0.5 + 0.5 * dot(dir, sun)), 4.0);
#if SKY
  float thin = 1.2 * abs(dir.y) / (abs(dir.y) + 0.2);
  return mix(horizon, zenith, thin) * (1.0 + 0.45 * min(dir.y, 0.0)) +
         haze * (sunward * squared(1.0 - thin) + 0.3 * pow(sunward, 8.0));
#elif UNDERWATER
  vec3 level = horizon * (0.25 + 0.75 * smoothstep(-0.75, 0.1, dir.y));
  return mix(level, zenith, squared(saturate(dir.y + 0.15))) + haze * squared(sunward);
#else
  return horizon;
#endif
}

vec3 fogged(vec3 color, vec3 point) {
  if (FLAT == 1) return color;
  vec3 absorption = UNDERWATER == 1 ? vec3(1.35, 1.0, 0.92) : vec3(1.0);
  // A camera far outside the world sees it as clearly as one at its edge.
  float clear = max(distance(eye, boxCenter) - 0.5 * diagonal(), 0.0);
  vec3 kept = exp(-max(distance(point, eye) - clear, 0.0) * extinction * absorption);
  return mix(fogColor(normalize(point - eye)), color, kept);
}

#if !VERTEX
// Clouds lie on a shallow dome, and are lit where they thin towards the sun.
vec3 skyAlong(vec3 dir) {
  vec2 uv = dir.xz * 0.17 / (abs(dir.y) + 0.12) + (dir.y < 0.0 ? 0.37 : 0.0) + 0.0012 * time;
  float density = texture(noise, uv).r + 0.1 * texture(noise, 5.3 * uv).r - 0.05;
  float depth = density - (0.78 - 0.55 * clouds);
  float cover = smoothstep(0.0, 0.25, depth) * smoothstep(0.0, 0.14, abs(dir.y)) * min(8.0 * clouds, 0.95);
  float lit = saturate(0.75 + 4.0 * (density - texture(noise, uv + 0.014 * sun.xz).r) - 1.3 * depth);
  vec3 clear = fogColor(dir);
  float disc = smoothstep(0.99978, 0.99992, dot(dir, sun)) * step(0.0, dir.y);
  vec3 cloud = 0.45 * (clear + horizon) + lit * (0.42 * sunlight + 0.2 * haze);
  return mix(clear + 20.0 * squared(disc) * sunlight, cloud, cover);
}

// Shafts of light that fan out from the sun, and the ripples of the surface overhead.
vec3 waterAlong(vec3 dir) {
  vec2 around = (dir - sun * dot(dir, sun)).xz;
  float bearing = dot(around, vec2(11.0, 5.0)) * inversesqrt(dot(around, around) + 0.02);
  float shaft = sin(bearing + 0.3 * time) + sin(2.3 * bearing - 0.5 * time) + sin(4.1 * bearing + 0.4 * time);
  vec3 color = fogColor(dir) * (1.0 + 0.8 * squared(saturate(0.3 * shaft + 0.2) * saturate(1.3 * dir.y + 0.4)));
  vec2 uv = 0.13 * dir.xz / max(dir.y, 0.02);
  vec2 slope = texture(noise, 0.6 * uv + 0.011 * time).ba + texture(noise, 1.1 * uv.yx - 0.015 * time).ab - 1.0;
  float ripple = 0.9 * dot(slope, dir.xz) + 0.35 * smoothstep(0.3, 0.85, dir.y + dot(slope, dir.xz));
  return max(color + ripple * (zenith + 0.12) * smoothstep(0.04, 0.4, dir.y), 0.6 * color);
}

vec4 backdrop() {
  vec2 image = (gl_FragCoord.xy - 0.5 * resolution) / resolution.y;
  vec3 across = image.x * right + image.y * up;
  vec3 dir = normalize(FLAT == 1 ? vec3(image.x, image.y + 0.55, -1.5) : focal * forward + across);
#if SKY
  vec3 color = skyAlong(dir);
#elif UNDERWATER
  vec3 color = waterAlong(dir);
#else
  vec3 color = mix(horizon, zenith, 4.0 * squared(length(image) * resolution.y / length(resolution)));
  vec2 outside = abs((eye + across / focal - boxCenter).xy) - 0.5 * boxSize.xy;
  if (FLAT == 1 && max(outside.x, outside.y) > 0.0) color *= 1.0 - 0.7 * isBounded;
#endif
  // Interleaved gradient noise (Jimenez 2014) hides banding.
  float grain = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
  return vec4(display(color) + (grain - 0.5) / 255.0, 1.0);
}
#endif
