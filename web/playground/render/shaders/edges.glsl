// The twelve edges of the world's box: four along each axis.
#if VERTEX
void main() {
  vec3 corner = vec3(gl_VertexID & 1, gl_VertexID >> 1 & 1, gl_VertexID >> 2 & 1) - 0.5;
  int axis = gl_VertexID >> 3;
  gl_Position = project(boxCenter + boxSize * (axis == 0 ? corner : axis == 1 ? corner.zxy : corner.yzx));
}
#else
void main() { result = min(0.2 * pixelRatio, 1.0) * vec4(0.75, 0.82, 1.0, 1.0); }
#endif
