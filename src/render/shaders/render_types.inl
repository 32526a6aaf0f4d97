// Bindings and structs, compiled as both C++ and GLSL. Each vec3 is followed by a scalar, so that
// both languages give the same layout.

const uint BIND_VIEW = 0;
const uint BIND_AGENTS = 1;
const uint BIND_SPECIES = 2;
const uint BIND_BIN_COUNTS = 3;
const uint BIND_CALLS = 4;
const uint BIND_INSTANCES = 5;
const uint BIND_POSES = 6;
const uint BIND_NOISE = 8;
const uint BIND_PANORAMA = 9;
const uint BIND_OBSTACLE_SHADOW = 10;
const uint BIND_AGENT_SHADOW = 11;
const uint BIND_TEXTURES = 12;
const uint BIND_BASE_DEPTH = 13;
const uint BIND_ROCK = 14;
const uint BIND_SHADE = 15;

/// Per-frame uniforms. A software driver pays for each read at each pixel, so fragment shaders get
/// what they need through varyings.
struct ViewUniforms {
  mat4 to_clip;          // applied to positions relative to the eye
  mat4 to_earlier_clip;  // the same, for the camera as it was when the shutter opened
  mat4 to_shadow;
  vec3 eye;
  float focal;  // focal length in pixels
  vec3 right;
  float time;
  vec3 up;
  float fog_start;  // from the eye to where the fog starts
  vec3 forward;
  float shadow_texel;  // meters
  vec2 resolution;
  vec2 color_range;  // the values at the ends of the color scale
  vec4 spotlight;    // position relative to the eye; w is 1 / range^2
  vec4 beam;         // the spotlight's direction
  vec2 padding;
  float detail;       // below 1, levels of detail are coarser
  float shutter;      // simulated seconds
  vec4 shade_height;  // times (position, 1) gives a height on the scale of the shade map
};

/// Lighting and other values that are fixed for a run, passed as specialization constants. Colors
/// are linear, and 1 is display white.
struct SceneConstants {
  mat4 ambient;  // times (normal, 1) gives the ambient light on a surface
  vec3 sun;      // the direction to the sun
  float clouds;
  vec3 sunlight;
  float glow;
  vec3 zenith;
  float world_diagonal;  // procedural patterns are scaled to it
  vec3 horizon;
  float exposure;
  vec3 sun_haze;
  float has_spotlight;
  vec3 extinction;      // per meter
  float supersampling;  // of the agents' layer, along each axis
  vec3 box_low;
  float is_bounded;
  vec3 box_high;
  float wraps;
  float silver;  // these four are the keys of [look]
  float shade;
  float specks;
  float ripples;
};

const uint FIRST_SCENE_CONSTANT = 11;

/// An agent, as the shaders read it.
struct AgentInstance {
  vec3 position;
  float size;  // from nose to tail
  vec3 velocity;
  uint species;       // and in the high half, as UNORM, its attribute's place on the color scale
  uvec2 orientation;  // a quaternion, in 16-bit SNORM
  uint poses;         // the `packed_pose` of its two strongest clips, the second in the high half
  uint shades;  // in 8-bit UNORM: the second's weight, its `color` and `brightness`, and its shade
};

/// How a species is drawn. The impostor is the dot that replaces its mesh at a distance.
struct SpeciesShading {
  vec3 color;
  int mesh;             // -1 for dots
  vec3 impostor_color;  // the mesh's mean color, excluding the tinted part
  float impostor_tint;
  float impostor_radius;  // both radii are fractions of the agent's size
  float bounding_radius;
  float overrides_color;  // 1 if the agent's color replaces the mesh's own
  float tint;
  vec3 impostor_areas;  // projected area along its own x, y and z, relative to the mean
  float silver;         // how much its flanks flash
  vec3 second_color;
  float first_walk_pose;
  vec4 pose_rates;  // the end of the `fly` poses, and their number per second and per meter;
                    // `walk`'s per meter
};

/// An agent that is drawn as an animated mesh.
struct MeshInstance {
  vec3 position;
  float size;
  uvec2 orientation;
  uint color;  // the square root of the color in bytes; alpha is `overrides_color`
  float brightness;
  float first_pose;  // these two are indices, with the fraction of the way to the next
  float second_pose;
  float second_weight;
  float pose_rate;  // of `first_pose`, per second
  vec3 velocity;
  uint lighting;  // in 8-bit UNORM: the fraction of sunlight that other agents take, and `silver`
};

/// Agents are grouped into bins, each with an indirect draw. Each mesh has a bin per LOD, and a
/// last one for agents that only cast a shadow.
const uint BINS_PER_MESH = 4;
const uint BINNING_GROUP_SIZE = 64;
const uint AGENTS_PER_BINNING_THREAD = 16;
const uint BINNING_COUNT = 0;
const uint BINNING_SCAN = 1;
const uint BINNING_OFFSETS = 2;
const uint BINNING_SCATTER = 3;

struct BinningConstants {
  uint agents;
  uint bins;
  uint threads;  // a multiple of the workgroup size
};

/// The bits of an animated mesh's shader variant.
const uint MESH_TEXTURED = 1;
const uint MESH_CROSS_FADES = 2;
const uint MESH_VARIANTS = 4;
const uint MESH_IN_BASE_LAYER = 4;

struct MeshConstants {
  uint vertices;
  uint poses;
  float position_scale;  // multiplies the quantized positions
  float gloss;
};

struct ObstacleConstants {
  mat4 to_world;
  vec4 scale;  // the lengths of its axes, which are at right angles
  vec4 color;
  vec4 velocity;  // of its origin
  vec4 angular_velocity;
};

/// The first four match the scene's `Finish`.
const uint FINISH_MATTE = 0;
const uint FINISH_ROCK = 1;
const uint FINISH_WATER = 2;
const uint FINISH_HOLDOUT = 3;
const uint FINISH_GROUND = 4;
const uint FINISH_TEXTURED = 5;
const uint FINISH_COUNT = 6;

/// Shader variants for dots. The first three are for increasing sizes.
const uint DOTS_DISCS = 0;
const uint DOTS_SPHERES = 1;
const uint DOTS_QUADS = 2;  // too large for the driver's points
const uint DOTS_CORES = 3;  // depth of the opaque centers only, so that trails can pass behind
const uint DOT_VARIANTS = 4;

/// A dot with a smaller radius than this, in pixels, is not shaded as a sphere.
const float MIN_SPHERE_RADIUS = 1.5F;
/// In radii, beyond the dot's edge.
const float MAX_HALO_WIDTH = 2.5F;

const int NOISE_SIZE = 512;
const int SHADE_SIZE = 256;
