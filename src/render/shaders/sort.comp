// Frustum-culls the agents that have meshes, and bins them by mesh and LOD with a counting sort.
// Each thread takes the same agents in every stage and no atomics are used, so the order within a
// bin, and with it the image, is deterministic.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/agents.glsl"

layout(local_size_x = SORT_GROUP) in;

struct DrawCall {
  uint indices;
  uint instances;
  uint first_index;
  int first_vertex;
  uint first_instance;
};

layout(push_constant) uniform Constants { SortConstants sort; };
layout(binding = BIND_AGENTS) readonly buffer Agents { Agent agents[]; };
/// For each bin and thread: the number of agents and, after the scan, their offset in the bin.
layout(binding = BIND_TALLIES) buffer Tallies { uint tallies[]; };
layout(binding = BIND_CALLS) coherent buffer Calls { DrawCall calls[]; };
layout(binding = BIND_INSTANCES) writeonly buffer Instances { Instance instances[]; };

const uint NO_LIST = ~0u;
const uint UNSEEN = LISTS_PER_FIGURE - 1;

uint level_of(vec3 position, float size, float radius) {
  vec3 offset = position - view.eye;
  vec2 aside = abs(vec2(dot(offset, view.right), dot(offset, view.up)));
  vec2 slope = 0.5 * view.pixels / view.focal;
  vec2 room = slope * depth_of(position) + radius * (IS_FLAT ? vec2(1.0) : 1.0 + slope);
  if (any(greaterThan(aside, room))) return UNSEEN;
  return uint(dot(step(vec3(pixels_of(position, size)), LEVEL_PIXELS), vec3(1.0)));
}

uint list_of(uint index) {
  uint species = agents[index].species;
  int figure = species_looks[species].figure;
  vec3 position = agents[index].position;
  float size = size_at(position, agents[index].size);
  uint level = level_of(position, size, size * species_looks[species].bounding_radius);
  if (figure < 0 || (level == UNSEEN && !AGENTS_CAST)) return NO_LIST;
  return figure * LISTS_PER_FIGURE + level;
}

void count(uint thread) {
  for (uint list = 0; list < sort.lists; ++list) tallies[list * SORT_THREADS + thread] = 0;
  for (uint index = thread; index < sort.agents; index += SORT_THREADS) {
    uint list = list_of(index);
    if (list != NO_LIST) ++tallies[list * SORT_THREADS + thread];
  }
}

/// Exclusive prefix sums. Runs as a single workgroup.
void plan(uint thread) {
  for (uint list = thread; list < sort.lists; list += SORT_GROUP) {
    uint total = 0;
    for (uint k = list * SORT_THREADS; k < (list + 1) * SORT_THREADS; ++k) {
      uint tally = tallies[k];
      tallies[k] = total;
      total += tally;
    }
    calls[list].instances = total;
  }
  memoryBarrierBuffer();
  barrier();
  uint first = 0;
  for (uint list = 0; list < sort.lists && thread == 0; ++list) {
    calls[list].first_instance = first;
    first += calls[list].instances;
  }
}

void place(uint thread) {
  for (uint index = thread; index < sort.agents; index += SORT_THREADS) {
    uint list = list_of(index);
    if (list == NO_LIST) continue;
    Agent agent = agents[index];
    vec3 color = color_of(agent.species, agent.velocity);
    instances[calls[list].first_instance + tallies[list * SORT_THREADS + thread]++] =
        Instance(agent.position, size_at(agent.position, agent.size), agent.orientation,
                 packUnorm4x8(vec4(sqrt(color), species_looks[agent.species].recolors)),
                 agent.phase);
  }
}

void main() {
  if (VARIANT == SORT_COUNT) count(gl_GlobalInvocationID.x);
  if (VARIANT == SORT_PLAN) plan(gl_GlobalInvocationID.x);
  if (VARIANT == SORT_PLACE) place(gl_GlobalInvocationID.x);
}
