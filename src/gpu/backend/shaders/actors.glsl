// Helpers for the kernels of a pass. Declare `LawJob job` before including this.

#include "gpu/backend/shaders/agents.glsl"

#define points Vectors(job.point_list).at
#define point_count int(job.point_list_size)
POINTER_TO(Vectors, vec3, 4);

uint species_at(uint place) { return word_of(job.agents.columns.positions.at[place]); }

/// The state index of the agent at `slot` in the pass's order, or NONE if the slot is out of range
/// or the agent is not an actor.
uint actor_at(uint slot) {
  if (slot >= job.order.count.at[0]) return NONE;
  const uint place = job.is_ordered != 0 ? word_of(job.order.positions.at[slot]) : slot;
  return job.actors.at[species_at(place)] != 0 ? place : NONE;
}

void mark_actor(uint place, uint marks) {
  job.effects.accelerations.at[place] |= uvec4(0, 0, 0, marks);
}

/// The shortest equivalent offset in a periodic world.
vec3 folded(vec3 offset) {
  if (job.folds == vec3(0.0)) return offset;
  return in_world(offset - job.folds * roundEven(offset / max(job.folds, 1e-20)));
}
