// Builds `AgentInstance`s in draw order from a device-resident frame. It is the GPU counterpart of
// `interpolate`, `DrawOrder` and `AgentPass::agent_at`.
#version 460
#include "gpu/backend/shaders/kernel.glsl"
#include "gpu/backend/shaders/agents.glsl"
#include "core/behaviors/law/motion.inl"
#include "core/behaviors/law/variation.inl"
#include "visual/mesh/clip_blend.inl"
#include "render/shaders/build_instances.inl"
#include "render/shaders/render_types.inl"

layout(binding = 0, scalar) uniform Job { BuildInstancesArgs job; };

POINTER_TO(Boxes, Box, 4);
POINTER_TO(RngStates, RngState, 4);
POINTER_TO(SpeciesDrawTable, SpeciesDrawParams, 4);
POINTER_TO(AgentInstances, AgentInstance, 16);

AgentInstance instance_at(AgentInputs agents, uint index) {
  const Agent agent = agent_at(agents, index);
  const uint species = word_of(agents.columns.quads[POSITIONS].at[index]);
  const SpeciesDrawParams params = SpeciesDrawTable(job.species).at[species];
  float size = length_of(ScaledLength(params.size, params.size_per_radius, params.size_spread), agent.params.radius,
                         RngStates(job.variation).at[0], agent.id);
  if (params.shrinks != 0) size *= max(1.0 - agent.age / agent.params.lifespan, 0.0);
  return AgentInstance(agent.position, size, agent.velocity, species, uvec2(0), 0, 0);
}

uint previous_id(uint index) { return word_of(job.previous.columns.quads[VELOCITIES].at[index]); }

/// Its index in the previous snapshot. NONE if the frame falls on a step, or the agent is
/// new.
uint previous_index(uint index) {
  if (job.lag == 0.0) return NONE;
  const uint id = word_of(job.current.columns.quads[VELOCITIES].at[index]);
  const uint count = job.previous.columns.count.at[0];
  if (index < count && previous_id(index) == id) return index;
  LOWER_BOUND(found, count, previous_id, id)
  return found < count && previous_id(found) == id ? found : NONE;
}

// A macro, as a function would copy all the addresses of the columns.
#define floats_of(agents, quad, index) \
  (has_quad(agents.columns, quad) ? uintBitsToFloat(agents.columns.quads[quad].at[index]) : vec4(0.0))

AgentInstance posed(AgentInstance agent, uint index, uint previous, float timing) {
  vec4 orientation = floats_of(job.current, ORIENTATIONS, index);
  vec4 weights = floats_of(job.current, CLIPS, index);
  const vec4 cycle = floats_of(job.current, ANIMATION, index);
  float phase = cycle.y;
  if (previous != NONE) {
    const vec4 last_cycle = floats_of(job.previous, ANIMATION, previous);
    orientation = normalize(mix(orientation, floats_of(job.previous, ORIENTATIONS, previous), job.lag));
    weights = mix(weights, floats_of(job.previous, CLIPS, previous), job.lag);
    phase -= job.lag * fract(phase - last_cycle.y);
  }
  agent.orientation = uvec2(packSnorm2x16(orientation.xy), packSnorm2x16(orientation.zw));

  const SpeciesDrawParams params = SpeciesDrawTable(job.species).at[agent.species];
  if (params.is_dot != 0) return agent;
  const ClipState state = clip_state(weights.x, weights.y, weights.z, fract(phase), timing);
  const ClipPair pair = strongest_clips(state);
  agent.poses = uint(packed_pose(params.clips, pair.first, state, job.time)) |
                uint(packed_pose(params.clips, pair.second, state, job.time)) << 16;
  agent.shades |= packUnorm4x8(vec4(pair.second_weight, 0.0, 0.0, 0.0));

  const vec4 normal_and_height = floats_of(job.current, NORMALS, index);
  const vec3 drop = vec3(0.0, sinking(params.clips, state, normal_and_height.w, agent.size), 0.0);
  const vec3 twice = 2.0 * cross(orientation.xyz, drop);
  agent.position -= drop + orientation.w * twice + cross(orientation.xyz, twice);
  return agent;
}

AgentInstance interpolated(uint index) {
  AgentInstance agent = instance_at(job.current, index);
  const uint previous = previous_index(index);
  if (previous != NONE) {
    const AgentInstance before = instance_at(job.previous, previous);
    const Box box = Boxes(job.box).at[0];
    vec3 back = before.position - agent.position;
    if (job.wraps != 0) back -= box.size * roundEven(back / max(box.size, 1e-20));
    agent.position += job.lag * back;
    if (job.wraps != 0) agent.position = in_world(wrap(agent.position, box));
    agent.velocity = mix(agent.velocity, before.velocity, job.lag);
    agent.size = mix(agent.size, before.size, job.lag);
  }
  const uint id = word_of(job.current.columns.quads[VELOCITIES].at[index]);
  const Variation variation = variation_of(RngStates(job.variation).at[0], id);
  agent.shades = packUnorm4x8(vec4(0.0, variation.color, variation.brightness, 0.0));
  return has_quad(job.current.columns, ORIENTATIONS) ? posed(agent, index, previous, variation.timing) : agent;
}

/// The high half of `AgentInstance::species`.
uint place_on_scale(uint index) {
  if (job.color_attribute == NONE) return 0;
  const uint slot = FIRST_ATTRIBUTE_QUAD + job.color_attribute / 4;
  const float value = uintBitsToFloat(job.current.columns.quads[slot].at[index][job.color_attribute % 4]);
  return packUnorm2x16(vec2(0.0, (value - job.color_low) / max(job.color_high - job.color_low, 1e-30)));
}

float depth_of(AgentInstance agent) {
  return DIMENSIONS == 2 ? 1.0 : dot(agent.position - job.eye, job.forward);
}

uint sort_key(uint index) {
  const AgentInstance agent = interpolated(index);
  if (SpeciesDrawTable(job.species).at[agent.species].in_isosurface != 0) return ISOSURFACE_KEY;
  if (DIMENSIONS == 2) return (word_of(job.current.columns.quads[VELOCITIES].at[index]) * 0x9E3779B9u) >> 26;
  const float depth = depth_of(agent);
  const float min_depth = exp2(-32.0);
  if (!(depth > min_depth && depth < exp2(32.0))) return 0;
  return min(0xFFFF - ((floatBitsToUint(depth) - floatBitsToUint(min_depth)) >> 13), ISOSURFACE_KEY - 1);
}

void record_range_start(uint kind, bool is_of_kind, uint i) {
  const uint first = subgroupMin(is_of_kind ? i : NONE);
  if (subgroupElect() && first < job.range_starts.at[kind]) atomicMin(job.range_starts.at[kind], first);
}

void main() {
  const uint i = invocation();
  if (i >= job.current.columns.count.at[0]) return;
  if (STAGE == STAGE_SORT_KEYS) {
    job.items.at[i] = uvec2(sort_key(i), i);
    return;
  }
  const AgentInstance agent = interpolated(value_of(job.items.at[i]));
  AgentInstance colored = agent;
  colored.species |= place_on_scale(value_of(job.items.at[i]));
  AgentInstances(job.batch).at[i - job.first_in_batch] = colored;
  const bool is_dot = SpeciesDrawTable(job.species).at[agent.species].is_dot != 0;
  const float pixels = agent.size * job.focal / depth_of(agent);
  record_range_start(0, is_dot && pixels > job.sphere_threshold, i);
  record_range_start(1, is_dot && pixels > job.quad_threshold, i);
  record_range_start(2, key_of(job.items.at[i]) == ISOSURFACE_KEY, i);
}
