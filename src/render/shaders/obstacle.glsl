// The interface between obstacle.vert and obstacle.frag.

struct ObstacleVaryings {
  vec4 ray;
  vec4 normal;  // w is the ambient visibility
  vec4 color;   // w is the time
  vec4 shadow;  // shadow map coordinates; w is the world height
  vec4 rock_uv;   // 3D texture coordinates; w is texels per pixel, 1 m away. If textured: u, v and layer
  vec4 masks;  // three low-frequency noises; w is the relative height in the rock
  vec3 ground_uv;   // horizontal coordinates, for caustics, waves and the ground; the shade map's height
  BlurVaryings blurring;
};
