// The arguments of build_instances.comp. Compiled as both C++ and GLSL.

const int DRESS_RANKS = 0;
const int DRESS_AGENTS = 1;
/// The sort key of agents that are drawn only as an isosurface, which puts them last.
const word MESHED_RANK = 0xFFFF;

struct Outfit {
  float size;  // 0 for the agent's diameter
  word shrinks;
  word is_dot;
  word is_meshed;
};

struct DressJob {
  Cast later;
  Cast earlier;
  Items items;
  Reals box;
  Reals outfits;  // by species
  Reals batch;
  Words firsts;  // in draw order, the first sphere, quad and isosurface agent
  word first_in_batch;
  word wraps;
  float lag;
  float focal;
  float least_quad;  // in pixels
  float least_ball;
  packed3 eye;
  packed3 forward;
};
