// The interface between obstacle.vert and obstacle.frag.

struct SurfacePoint {
  vec4 ray;
  vec4 normal;  // w is the ambient visibility
  vec4 color;   // w is the time
  vec4 shadow;  // shadow map coordinates; w is the world height
  vec4 grain;   // 3D texture coordinates; w is texels per pixel, 1 m away
  vec4 growth;  // three low-frequency noises; w is the relative height in the rock
  vec2 under;   // horizontal coordinates, for caustics, waves and the ground
};
