// Birds, fish and other models. They are lit per vertex, as their triangles are small.
VARYING vec3 shade;

#if VERTEX
layout(location = 0) in mat3x4 transform;
layout(location = 3) in vec3 color;
layout(location = 4) in float pose;
layout(location = 5) in vec4 vertexColor;
uniform highp sampler2D poses;
uniform int vertexCount;

vec3 fetch(int index) {
  int width = textureSize(poses, 0).x;
  return texelFetch(poses, ivec2(index % width, index / width), 0).xyz;
}

void main() {
  int index = 2 * (int(pose) * vertexCount + gl_VertexID);
  vec3 center = vec4(0.0, 0.0, 0.0, 1.0) * transform;
  float pixels = length(vec4(0.0, 0.0, 1.0, 0.0) * transform) * pixelsPerMeter(center);
  // One that is much under a pixel would flicker.
  float scale = shrinkage(center) * clamp(pixels, min(2.0 * pixels, 2.5), maxPixels) / max(pixels, 1e-9);
  vec3 point = vec4(scale * fetch(index), 1.0) * transform;
  gl_Position = project(point);
#if !CASTING
  vec3 dir = FLAT == 1 ? forward : normalize(point - eye);
  vec3 normal = normalize(vec4(fetch(index + 1), 0.0) * transform);
  if (dot(normal, dir) > 0.25) normal = -normal;  // wings and fins have two sides
  vec3 albedo = mix(vertexColor.rgb, color, vertexColor.a);
  vec3 direct = sunlight * mix(sunVisibility(point, 3.0 * sun), 1.0, 0.3);
  // Some sunlight passes through a thin body, and scales flash.
  float facing = 0.14 + 0.86 * saturate(dot(normal, sun));
  float gleam = pow(saturate(0.5 + 0.5 * dot(reflect(dir, normal), sun)), 7.0) * (UNDERWATER == 1 ? 1.1 : 0.06);
  vec3 lit = albedo * (direct * facing + ambient(normal)) + gleam * direct * sqrt(albedo);
  if (SKY + UNDERWATER == 0) lit = mix(lit, albedo, 0.5);
  shade = display(fogged(lit * daylight(point), point));
#else
  shade = vec3(0.0);
#endif
}
#else
void main() { result = vec4(clamp(shade, 0.0, 1.0), 1.0); }
#endif
