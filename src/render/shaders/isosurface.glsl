// The interface between isosurface.vert and isosurface.frag.

struct IsosurfaceVaryings {
  vec4 normal;  // w is the ambient visibility
  vec4 dir;     // from the eye; w is the gloss
  vec3 transmittance;
  vec3 indirect;   // ambient and scattered light, after fog
  vec3 shadow;  // shadow map coordinates
  vec3 sunlit;  // direct sunlight, after fog but before shadowing
  vec4 blurring;
};
