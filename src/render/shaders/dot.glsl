// The interface of dot.frag.

struct DotVaryings {
  vec4 disc;        // center, radius and halo radius, in pixels
  vec4 base_color;  // color and opacity
  vec4 haze;        // inscattered light, and the halo's strength
  vec3 sun;         // in view space: right, up and towards the eye
  vec4 blurring;
};

/// A smaller disc would flicker, so it is drawn at this radius in pixels, and fainter.
const float MIN_RADIUS = 0.5;
