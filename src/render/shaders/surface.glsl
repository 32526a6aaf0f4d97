// What the vertices of a surface pass to its pixels.

struct SurfacePoint {
  vec4 ray;
  vec4 normal;  // and how much of the sky it sees
  vec4 color;   // and the time
  vec4 shadow;  // its place in the shadow maps, and its height
  vec4 grain;   // its place in the rock, and the texels of that to a pixel, a meter away
  vec4 growth;  // three slow noises, and its share of the rock's height
  vec2 under;   // its place under the waves, or on the ground
};
