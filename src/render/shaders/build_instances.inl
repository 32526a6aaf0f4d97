// The arguments of build_instances.comp. Compiled as both C++ and GLSL.

const int STAGE_SORT_KEYS = 0;
const int STAGE_INSTANCES = 1;
/// The sort key of agents that are drawn only as an isosurface, which puts them last.
const word ISOSURFACE_KEY = 0xFFFF;

struct SpeciesDrawParams {
  ClipTable clips;
  float size;
  float size_per_radius;
  float size_spread;
  word shrinks;
  word is_dot;
  word in_isosurface;
};

struct BuildInstancesArgs {
  AgentInputs current;
  AgentInputs previous;
  Items items;
  Reals box;
  Reals species;  // by species
  Reals variation;
  Reals batch;
  Words range_starts;  // in draw order, the first sphere, quad and isosurface agent
  word first_in_batch;
  word wraps;
  word color_attribute;  // or NONE
  float color_low;
  float color_high;
  float lag;
  float time;
  float focal;
  float quad_threshold;  // in pixels
  float sphere_threshold;
  packed3 eye;
  packed3 forward;
};
