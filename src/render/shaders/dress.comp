// Builds `AgentInstance`s in draw order from a device-resident frame. It is the GPU counterpart of
// `interpolate`, `DrawOrder` and `AgentPass::agent_at`.
#version 460
#include "gpu/backend/shaders/kernel.glsl"
#include "gpu/backend/shaders/agents.glsl"
#include "core/behaviors/law/motion.inl"
#include "render/shaders/dress.inl"
#define Agent DrawnAgent
#include "render/shaders/layout.inl"
#undef Agent

layout(binding = 0, scalar) uniform Job { DressJob job; };

POINTER_TO(Boxes, Box, 4);
POINTER_TO(Outfits, Outfit, 4);
POINTER_TO(DrawnAgents, DrawnAgent, 16);

DrawnAgent drawn_at(Cast agents, uint place) {
  const Agent agent = agent_at(agents, place);
  const uint species = word_of(agents.columns.positions.at[place]);
  const Outfit outfit = Outfits(job.outfits).at[species];
  float size = outfit.size > 0.0 ? outfit.size : 2.0 * agent.traits.radius;
  if (outfit.shrinks != 0) size *= max(1.0 - agent.age / agent.traits.lifespan, 0.0);
  return DrawnAgent(agent.position, size, agent.velocity, species, uvec2(0), 0.0, 0);
}

uint earlier_id(uint place) { return word_of(job.earlier.columns.velocities.at[place]); }

/// Its index in the previous snapshot. NONE if the frame falls on a step, or the agent is
/// new.
uint earlier_place(uint place) {
  if (job.lag == 0.0) return NONE;
  const uint id = word_of(job.later.columns.velocities.at[place]);
  const uint count = job.earlier.columns.count.at[0];
  if (place < count && earlier_id(place) == id) return place;
  LOWER_BOUND(found, count, earlier_id, id)
  return found < count && earlier_id(found) == id ? found : NONE;
}

DrawnAgent dressed(uint place) {
  DrawnAgent agent = drawn_at(job.later, place);
  const uint earlier = earlier_place(place);
  if (earlier != NONE) {
    const DrawnAgent then = drawn_at(job.earlier, earlier);
    const Box box = Boxes(job.box).at[0];
    vec3 back = then.position - agent.position;
    if (job.wraps != 0) back -= box.size * roundEven(back / max(box.size, 1e-20));
    agent.position += job.lag * back;
    if (job.wraps != 0) agent.position = in_world(wrap(agent.position, box));
    agent.velocity = mix(agent.velocity, then.velocity, job.lag);
    agent.size = mix(agent.size, then.size, job.lag);
  }
  if ((job.later.columns.present & HAS_POSES) == 0) return agent;

  vec4 orientation = uintBitsToFloat(job.later.columns.orientations.at[place]);
  agent.phase = uintBitsToFloat(job.later.columns.strokes.at[place]).y;
  if (earlier != NONE) {
    const vec4 then = uintBitsToFloat(job.earlier.columns.orientations.at[earlier]);
    orientation = normalize(mix(orientation, then, job.lag));
    agent.phase -= job.lag * fract(agent.phase - uintBitsToFloat(job.earlier.columns.strokes.at[earlier]).y);
  }
  agent.orientation = uvec2(packSnorm2x16(orientation.xy), packSnorm2x16(orientation.zw));
  agent.phase = fract(agent.phase);
  return agent;
}

float depth_of(DrawnAgent agent) {
  return DIMENSIONS == 2 ? 1.0 : dot(agent.position - job.eye, job.forward);
}

uint rank_of(uint place) {
  const DrawnAgent agent = dressed(place);
  if (Outfits(job.outfits).at[agent.species].is_meshed != 0) return MESHED_RANK;
  if (DIMENSIONS == 2) return (word_of(job.later.columns.velocities.at[place]) * 0x9E3779B9u) >> 26;
  const float depth = depth_of(agent);
  const float nearest = exp2(-32.0);
  if (!(depth > nearest && depth < exp2(32.0))) return 0;
  return min(0xFFFF - ((floatBitsToUint(depth) - floatBitsToUint(nearest)) >> 13), MESHED_RANK - 1);
}

void note_first(uint kind, bool is_of_kind, uint i) {
  const uint first = subgroupMin(is_of_kind ? i : NONE);
  if (subgroupElect() && first < job.firsts.at[kind]) atomicMin(job.firsts.at[kind], first);
}

void main() {
  const uint i = invocation();
  if (i >= job.later.columns.count.at[0]) return;
  if (STAGE == DRESS_RANKS) {
    job.items.at[i] = uvec2(rank_of(i), i);
    return;
  }
  const DrawnAgent agent = dressed(place_of(job.items.at[i]));
  DrawnAgents(job.batch).at[i - job.first_in_batch] = agent;
  const bool is_dot = Outfits(job.outfits).at[agent.species].is_dot != 0;
  const float pixels = agent.size * job.focal / depth_of(agent);
  note_first(0, is_dot && pixels > job.least_ball, i);
  note_first(1, is_dot && pixels > job.least_quad, i);
  note_first(2, key_of(job.items.at[i]) == MESHED_RANK, i);
}
