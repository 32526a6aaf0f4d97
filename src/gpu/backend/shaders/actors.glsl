// Helpers for the kernels of a pass. Declare `LawJob job` before including this.

#include "gpu/backend/shaders/agents.glsl"

#define points Vectors(job.point_list).at
#define point_at(index) points[index]
#define point_count int(job.point_list_size)
POINTER_TO(Vectors, vec3, 4);

uint species_at(uint index) { return word_of(job.agents.columns.quads[POSITIONS].at[index]); }

/// The state index of the agent at `slot` in the pass's order, or NONE if the slot is out of range
/// or the agent is not an actor.
uint actor_at(uint slot) {
  if (slot >= job.actor_order.count.at[0]) return NONE;
  const uint index = job.is_ordered != 0 ? word_of(job.actor_order.positions.at[slot]) : slot;
  return job.actors.at[species_at(index)] != 0 ? index : NONE;
}

void flag_actor(uint index, uint flags) {
  job.accumulators.accelerations.at[index] |= uvec4(0, 0, 0, flags);
}

/// The shortest equivalent offset in a periodic world.
vec3 minimum_image(vec3 offset) {
  if (job.wrap_sides == vec3(0.0)) return offset;
  return in_world(offset - job.wrap_sides * roundEven(offset / max(job.wrap_sides, 1e-20)));
}
