// What the renderer shares with its shaders, for C++ and GLSL. Each vec3 is followed by a scalar,
// so that the two languages lay it out alike.

const uint BIND_VIEW = 0;
const uint BIND_AGENTS = 1;
const uint BIND_SPECIES = 2;
const uint BIND_TALLIES = 3;
const uint BIND_CALLS = 4;
const uint BIND_INSTANCES = 5;
const uint BIND_POSES = 6;
const uint BIND_NOISE = 8;
const uint BIND_PANORAMA = 9;
const uint BIND_SET_SHADOW = 10;
const uint BIND_AGENT_SHADOW = 11;
const uint BIND_TEXTURES = 12;
const uint BIND_SET_DEPTH = 13;
const uint BIND_ROCK = 14;

/// What changes from frame to frame. A software driver pays for each read of it at each pixel, so
/// fragment shaders get what they need of it from their vertices.
struct View {
  mat4 to_clip;  // from the offset to the eye
  mat4 to_shadow;
  vec3 eye;
  float focal;  // pixels to the meter, a meter away
  vec3 right;
  float time;
  vec3 up;
  float clear_distance;  // from the eye to where the haze starts
  vec3 forward;
  float shadow_texel;  // meters
  vec2 pixels;
  vec2 speeds;  // the ends of the scale of colors
  vec4 lamp;    // from the eye, and 1 over the square of its reach
  vec4 beam;
};

/// What holds for a whole take, and is compiled into the shaders. Light is linear, and 1 is the
/// white of the screen.
struct Setting {
  mat4 ambient;  // times (normal, 1) is the light of the surroundings on a surface
  vec3 sun;      // the way to it
  float clouds;
  vec3 sunlight;
  float glow;
  vec3 zenith;
  float reach;  // the diagonal of the world's box, to which patterns are scaled
  vec3 horizon;
  float exposure;
  vec3 sun_haze;
  float has_lamp;
  vec3 murk;       // the share of light that a meter takes
  float fineness;  // the pixels of the agents' layer, each way, to one of the picture
  vec3 box_low;
  float has_edges;
  vec3 box_high;
  float wraps;
};

const uint FIRST_SETTING_CONSTANT = 10;

struct Agent {
  vec3 position;
  float size;  // from nose to tail
  vec3 velocity;
  uint species;
  uvec2 orientation;  // a quaternion, in 16 bits a part
  float phase;
  uint unused;
};

struct SpeciesLook {
  vec3 color;
  int figure;        // -1 for dots
  vec3 speck_paint;  // the figure's mean color, less the share that the agent's takes
  float speck_tint;
  float speck_radius;  // these two are shares of its size
  float bounding_radius;
  float recolors;  // 1 if a figure's own colors give way to the agent's
  float unused;
  vec3 speck_profile;  // what it covers seen along its own x, y and z, as shares of the mean
  float unused_too;
};

/// An agent that is drawn as a figure.
struct Instance {
  vec3 position;
  float size;
  uvec2 orientation;
  uint color;  // square roots in bytes, and then `recolors`
  float phase;
};

/// Agents are sorted into lists, each with a draw call. Each figure has one for each of its levels,
/// and a last for the agents that only cast a shadow.
const uint LISTS_PER_FIGURE = 4;
const uint SORT_GROUP = 64;
const uint SORT_THREADS = 1024;
const uint SORT_COUNT = 0;
const uint SORT_PLAN = 1;
const uint SORT_PLACE = 2;

struct SortConstants {
  uint agents;
  uint lists;
};

struct FigureConstants {
  uint vertices;
  uint poses;
  float extent;  // the unit of its positions
  float gloss;
};

struct SurfaceConstants {
  mat4 to_world;
  vec4 scale;  // the lengths of its axes, which are at right angles
  vec4 color;
};

/// The first four are as in the scene.
const uint FINISH_MATTE = 0;
const uint FINISH_ROCK = 1;
const uint FINISH_WATER = 2;
const uint FINISH_HOLDOUT = 3;
const uint FINISH_GROUND = 4;
const uint FINISHES = 5;

/// Ways to draw dots, for ever larger ones.
const uint DOTS_DISCS = 0;
const uint DOTS_BALLS = 1;
const uint DOTS_QUADS = 2;  // too large for the driver's points
const uint DOTS_CORES = 3;  // the depths of their solid middles, for trails to pass behind
const uint DOT_VARIANTS = 4;

/// A dot with a smaller radius than this, in pixels, shows no shading.
const float LEAST_BALL = 1.5F;
/// In radii, beyond its edge.
const float WIDEST_HALO = 2.5F;

const int NOISE_SIDE = 512;
