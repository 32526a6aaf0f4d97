// Lines that fade with age.
VARYING vec4 shade;

#if VERTEX
layout(location = 0) in vec4 pointAndTime;
layout(location = 1) in vec3 color;
uniform float trails;

void main() {
  // A line is one pixel wide, so it is stronger where pixels are small.
  float opacity = saturate(1.0 - (time - pointAndTime.w) / trails) * min(0.5 * pixelRatio, 1.0);
  shade = opacity * vec4(display(fogged(color, pointAndTime.xyz)), 1.0);
  gl_Position = project(pointAndTime.xyz);
}
#else
void main() { result = shade; }
#endif
