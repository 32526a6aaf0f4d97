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
layout(binding = BIND_CALLS) buffer Calls { DrawCall calls[]; };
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
  uint species = species_of(agents[index].species);
  int mesh = species_shading[species].mesh;
  vec3 position = agents[index].position;
  float size = size_at(position, agents[index].size);
  uint lod = lod_of(position, size, size * species_shading[species].bounding_radius);
  if (mesh < 0 || (lod == NOT_DRAWN && !AGENT_SHADOWS)) return NO_BIN;
  return mesh * BINS_PER_MESH + lod;
}

void count(uint thread) {
  for (uint bin = 0; bin < binning.bins; ++bin) bin_counts[bin * binning.threads + thread] = 0;
  for (uint index = thread; index < binning.agents; index += binning.threads) {
    uint bin = bin_of(index);
    if (bin != NO_BIN) ++bin_counts[bin * binning.threads + thread];
  }
}

shared uint part_sums[BINNING_GROUP_SIZE];

/// Exclusive prefix sums over the threads. A workgroup takes one bin, and each invocation a part.
void scan(uint bin, uint lane) {
  const uint size = binning.threads / BINNING_GROUP_SIZE;
  const uint first = bin * binning.threads + lane * size;
  uint sum = 0;
  for (uint k = first; k < first + size; ++k) sum += bin_counts[k];
  part_sums[lane] = sum;
  barrier();
  uint total = 0;
  for (uint k = 0; k < lane; ++k) total += part_sums[k];
  for (uint k = first; k < first + size; ++k) {
    uint bin_count = bin_counts[k];
    bin_counts[k] = total;
    total += bin_count;
  }
  if (lane == BINNING_GROUP_SIZE - 1) calls[bin].instances = total;
}

void find_offsets() {
  uint first = 0;
  for (uint bin = 0; bin < binning.bins; ++bin) {
    calls[bin].first_instance = first;
    first += calls[bin].instances;
  }
}

/// Gliding and resting are too slow to blur.
float pose_rate_of(uint species, float pose, float speed) {
  vec4 rates = species_shading[species].pose_rates;
  if (pose < rates.x) return rates.y + rates.z * speed;
  return pose < species_shading[species].first_walk_pose ? 0.0 : rates.w * speed;
}

void scatter(uint thread) {
  for (uint index = thread; index < binning.agents; index += binning.threads) {
    uint bin = bin_of(index);
    if (bin == NO_BIN) continue;
    AgentInstance agent = agents[index];
    vec4 shades = unpackUnorm4x8(agent.shades);
    uint species = species_of(agent.species);
    vec3 color = color_of(species, color_input_of(agent.velocity, agent.species), shades);
    vec2 poses = vec2(agent.poses & 0xFFFFu, agent.poses >> 16) / 128.0;
    instances[calls[bin].first_instance + bin_counts[bin * binning.threads + thread]++] =
        MeshInstance(agent.position, size_at(agent.position, agent.size), agent.orientation,
                 packUnorm4x8(vec4(sqrt(color), species_shading[species].overrides_color)),
                 brightness_of(species, shades), poses.x, poses.y, shades.x,
                 pose_rate_of(species, poses.x, length(agent.velocity)), agent.velocity,
                 packUnorm4x8(vec4(shades.w, species_shading[species].silver, 0.0, 0.0)));
}
}

void main() {
  if (VARIANT == BINNING_COUNT) count(gl_GlobalInvocationID.x);
  if (VARIANT == BINNING_SCAN) scan(gl_WorkGroupID.x, gl_LocalInvocationID.x);
  if (VARIANT == BINNING_OFFSETS && gl_LocalInvocationID.x == 0) find_offsets();
  if (VARIANT == BINNING_SCATTER) scatter(gl_GlobalInvocationID.x);
}
