// Frustum-culls the agents that have meshes, and bins them by mesh and LOD with a counting sort.
// Each thread takes the same agents in every stage and no atomics are used, so the order within a
// bin, and with it the image, is deterministic.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/agent_appearance.glsl"

layout(local_size_x = BINNING_GROUP_SIZE) in;

struct DrawCall {
  uint indices;
  uint instances;
  uint first_index;
  int first_vertex;
  uint first_instance;
};

layout(push_constant) uniform Constants { BinningConstants binning; };
layout(binding = BIND_AGENTS) readonly buffer Agents { AgentInstance agents[]; };
/// For each bin and thread: the number of agents and, after the scan, their offset in the bin.
layout(binding = BIND_BIN_COUNTS) buffer BinCounts { uint bin_counts[]; };
layout(binding = BIND_CALLS) coherent buffer Calls { DrawCall calls[]; };
layout(binding = BIND_INSTANCES) writeonly buffer Instances { MeshInstance instances[]; };

const uint NO_BIN = ~0u;
const uint NOT_DRAWN = BINS_PER_MESH - 1;

uint lod_of(vec3 position, float size, float radius) {
  vec3 offset = position - view.eye;
  vec2 lateral = abs(vec2(dot(offset, view.right), dot(offset, view.up)));
  vec2 slope = 0.5 * view.resolution / view.focal;
  vec2 margin = slope * depth_of(position) + radius * (IS_2D ? vec2(1.0) : 1.0 + slope);
  if (any(greaterThan(lateral, margin))) return NOT_DRAWN;
  return uint(dot(step(vec3(pixels_of(position, size)), LOD_PIXELS), vec3(1.0)));
}

uint bin_of(uint index) {
  uint species = agents[index].species;
  int mesh = species_shading[species].mesh;
  vec3 position = agents[index].position;
  float size = size_at(position, agents[index].size);
  uint lod = lod_of(position, size, size * species_shading[species].bounding_radius);
  if (mesh < 0 || (lod == NOT_DRAWN && !AGENT_SHADOWS)) return NO_BIN;
  return mesh * BINS_PER_MESH + lod;
}

void count(uint thread) {
  for (uint bin = 0; bin < binning.bins; ++bin) bin_counts[bin * BINNING_THREADS + thread] = 0;
  for (uint index = thread; index < binning.agents; index += BINNING_THREADS) {
    uint bin = bin_of(index);
    if (bin != NO_BIN) ++bin_counts[bin * BINNING_THREADS + thread];
  }
}

/// Exclusive prefix sums. Runs as a single workgroup.
void scan(uint thread) {
  for (uint bin = thread; bin < binning.bins; bin += BINNING_GROUP_SIZE) {
    uint total = 0;
    for (uint k = bin * BINNING_THREADS; k < (bin + 1) * BINNING_THREADS; ++k) {
      uint bin_count = bin_counts[k];
      bin_counts[k] = total;
      total += bin_count;
    }
    calls[bin].instances = total;
  }
  memoryBarrierBuffer();
  barrier();
  uint first = 0;
  for (uint bin = 0; bin < binning.bins && thread == 0; ++bin) {
    calls[bin].first_instance = first;
    first += calls[bin].instances;
  }
}

void scatter(uint thread) {
  for (uint index = thread; index < binning.agents; index += BINNING_THREADS) {
    uint bin = bin_of(index);
    if (bin == NO_BIN) continue;
    AgentInstance agent = agents[index];
    vec3 color = color_of(agent.species, agent.velocity);
    instances[calls[bin].first_instance + bin_counts[bin * BINNING_THREADS + thread]++] =
        MeshInstance(agent.position, size_at(agent.position, agent.size), agent.orientation,
                 packUnorm4x8(vec4(sqrt(color), species_shading[agent.species].overrides_color)),
                 agent.phase);
  }
}

void main() {
  if (VARIANT == BINNING_COUNT) count(gl_GlobalInvocationID.x);
  if (VARIANT == BINNING_SCAN) scan(gl_GlobalInvocationID.x);
  if (VARIANT == BINNING_SCATTER) scatter(gl_GlobalInvocationID.x);
}
