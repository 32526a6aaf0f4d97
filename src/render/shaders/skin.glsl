// The interface between isosurface.vert and isosurface.frag.

struct SkinPoint {
  vec4 normal;  // w is the ambient visibility
  vec4 way;     // from the eye; w is the gloss
  vec3 through;
  vec3 matte;   // ambient and scattered light, after fog
  vec3 shadow;  // shadow map coordinates
  vec3 sunlit;  // direct sunlight, after fog but before shadowing
};
