// An obstacle or the floor, in its finish.
VARYING vec3 point;
VARYING vec3 surfaceNormal;

#if VERTEX
layout(location = 6) in vec3 position;
layout(location = 7) in vec3 normal;
uniform mat3x4 transform;

void main() {
  point = vec4(position, 1.0) * transform;
  surfaceNormal = inverse(mat3(transform)) * normal;
  gl_Position = project(point);
}
#elif CASTING
void main() { result = vec4(0.0); }
#else
uniform vec3 color;
uniform float isContainer;

// The noise texture, projected along each axis and blended by the normal.
vec4 triplanar(vec3 at, vec3 normal) {
  vec3 weights = pow(abs(normal), vec3(4.0));
  weights /= weights.x + weights.y + weights.z;
  return weights.x * texture(noise, at.zy) + weights.y * texture(noise, at.xz) + weights.z * texture(noise, at.xy);
}

// Under water it has sand and patches of algae and sponge. Above, it has grass.
vec3 rockColor(inout vec3 normal) {
  vec4 broad = triplanar(point * 4.0 / diagonal(), normal);
  vec4 medium = triplanar(point * 15.0 / diagonal() + 0.3, normal);
  vec4 fine = triplanar(point * 47.0 / diagonal(), normal);
  float grain = saturate(1.4 * (fine.r + medium.r) - 0.9);
  vec3 albedo = color * (0.25 + 1.2 * grain) * (1.0 - 0.35 * medium.g);
  float rough = 1.0;
#if UNDERWATER
  vec3 crust = mix(vec3(0.2, 0.07, 0.19), vec3(0.4, 0.15, 0.06), smoothstep(0.42, 0.48, broad.r));
  crust = mix(crust, vec3(0.22, 0.2, 0.05), smoothstep(0.52, 0.58, broad.r));
  float alive = smoothstep(0.52, 0.56, medium.r + 0.3 * (fine.r - 0.5));
  albedo = mix(albedo, crust * (0.4 + 1.2 * grain) * (1.0 - 0.6 * fine.g), 0.85 * alive);
  float height = (point.y - boxCenter.y) / boxSize.y + 0.5;
  float sandy = smoothstep(0.0, 0.08, normal.y - 0.55 - 0.9 * height - 0.25 * medium.r);
  albedo = mix(albedo, vec3(0.6, 0.5, 0.31), sandy);
  rough -= 0.85 * sandy;
#elif SKY
  vec3 grass = mix(vec3(0.08, 0.18, 0.03), vec3(0.26, 0.3, 0.07), broad.r) * (0.7 + 0.6 * grain);
  albedo = mix(albedo, grass, smoothstep(0.6, 0.75, normal.y + 0.4 * (broad.r - medium.r)));
#endif
  normal = normalize(normal + 1.2 * rough * (medium.baa + fine.baa - 1.0) * vec3(1.0, 0.5, -1.0));
  return albedo;
}

float caustics() {
  vec2 uv = point.xz * 7.0 / diagonal();
  vec2 sway = sin(17.0 * uv.yx + 6.0 * uv + vec2(1.7, -1.3) * time);
  return 0.7 + texture(noise, uv + 0.022 * sway + 0.01 * time).g * (1.0 + 0.6 * sway.x * sway.y);
}

vec3 waterLight(vec3 normal, vec3 dir) {
  vec2 uv = point.xz / diagonal();
  vec2 slope = texture(noise, vec2(1.3, 2.2) * uv + 0.008 * time).ba +
               texture(noise, vec2(4.7, 6.1) * uv.yx - 0.017 * time).ab - 1.0;
  vec3 wave = normalize(normal + 0.45 * vec3(slope.x, 0.0, slope.y));
  vec3 reflected = reflect(dir, wave);
  reflected.y = abs(reflected.y);
  float reflectance = 0.03 + 0.7 * pow(1.0 - saturate(abs(dot(wave, dir))), 4.0);
  vec3 deep = color * (ambient(wave) + sunlight * saturate(dot(wave, sun)));
  return mix(deep, fogColor(reflected), reflectance) + 2.5 * sunlight * pow(saturate(dot(reflected, sun)), 240.0);
}

vec3 solidLight(vec3 normal, vec3 dir) {
  vec3 direct = sunlight * sunVisibility(point, normal) * saturate(8.0 * dot(normal, sun));
  if (UNDERWATER == 1) direct = (0.2 * sunlight + 0.8 * direct) * caustics();
#if ROCK
  vec3 albedo = rockColor(normal);
  float gleam = 0.0;
#else
  vec3 albedo = color;
  float gleam = 0.08 * pow(saturate(dot(reflect(dir, normal), sun)), 12.0);
#endif
  return daylight(point) * (albedo * (direct * saturate(dot(normal, sun)) + ambient(normal)) + gleam * direct);
}

void main() {
  vec3 dir = FLAT == 1 ? forward : normalize(point - eye);
  vec3 normal = normalize(surfaceNormal) * (gl_FrontFacing ? 1.0 : -1.0);
#if HOLDOUT
  result = backdrop();
#elif FLAT
  // The world is the slice z = 0. With all in front of it cut away, back faces show the solid.
  vec4 behind = backdrop();
  result = gl_FrontFacing ? behind : vec4(display((SKY + UNDERWATER == 0 ? 0.12 : 0.6) * color), 1.0);
#elif WATER
  result = vec4(display(fogged(waterLight(normal, dir), point)), 1.0);
#else
  result = vec4(display(fogged(solidLight(normal, dir), point)), 1.0);
#endif
  // A container's near walls are cut away.
  if (FLAT == 1 ? point.z > 0.0 : isContainer > 0.0 && gl_FrontFacing) discard;
}
#endif
