// An antialiased disc with a halo. In 3D it is shaded as a sphere.
flat VARYING vec3 tint;
flat VARYING vec3 disc;  // its radius and its halo's, in pixels, and its opacity
uniform float glow;

#if VERTEX
layout(location = 0) in mat3x4 transform;
layout(location = 3) in vec3 color;

void main() {
  vec3 center = vec4(0.0, 0.0, 0.0, 1.0) * transform;
  float radius = 0.5 * length(vec4(1.0, 0.0, 0.0, 0.0) * transform) * shrinkage(center) * pixelsPerMeter(center);
  // A smaller disc would flicker, so it is drawn at this radius, and fainter.
  float drawn = clamp(radius, 0.75, min(0.5 * maxPixels, 250.0));
  float outer = min(drawn * (CORES == 1 ? 1.0 : 1.0 + 2.6 * min(glow, 1.0)), min(0.5 * maxPixels, 250.0)) + 0.5;
  disc = vec3(drawn, outer, saturate(radius / 0.75));
  tint = fogged(color, center);
  gl_Position = CORES == 1 && radius < 2.0 ? vec4(9.0, 9.0, 9.0, 1.0) : project(center);
  gl_PointSize = 2.0 * outer;
}
#else
void main() {
  vec2 offset = (2.0 * gl_PointCoord - 1.0) * vec2(disc.y, -disc.y);
  float coverage = saturate(disc.x + 0.5 - length(offset));
  if (CORES == 1 && coverage < 1.0) discard;
  vec3 color = tint;
#if !FLAT
  vec2 across = offset / max(disc.x, length(offset));
  vec3 normal = vec3(across, sqrt(saturate(1.0 - dot(across, across))));
#if DARK
  vec3 light = vec3(0.45 + 0.5 * normal.z + 0.2 * normal.y);
#else
  normal = mat3(right, up, -forward) * normal;
  vec3 light = ambient(normal) + sunlight * saturate(dot(normal, sun));
#endif
  color *= mix(vec3(1.0), light, saturate(disc.x - 2.0));
#endif
  float halo = 0.3 * glow * squared(saturate(1.0 - length(offset) / disc.y)) * (1.0 - coverage);
  result = disc.z * vec4((coverage + halo) * display(color), coverage + 0.6 * halo);
}
#endif
