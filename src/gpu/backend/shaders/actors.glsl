// What the kernels of a pass share. They first declare `LawJob job`.

#include "gpu/backend/shaders/agents.glsl"

#define points Vectors(job.point_list).at
#define point_count int(job.point_list_size)
POINTER_TO(Vectors, vec3, 4);

uint species_at(uint place) { return word_of(job.agents.columns.positions.at[place]); }

/// The place in the state of the agent that comes at `slot` in the pass's order, or NONE if there is
/// none or it does not act.
uint actor_at(uint slot) {
  if (slot >= job.order.count.at[0]) return NONE;
  const uint place = job.is_ordered != 0 ? word_of(job.order.positions.at[slot]) : slot;
  return job.actors.at[species_at(place)] != 0 ? place : NONE;
}

void mark_actor(uint place, uint marks) {
  job.effects.accelerations.at[place] |= uvec4(0, 0, 0, marks);
}

/// The short way across a wrap.
vec3 folded(vec3 offset) {
  if (job.folds == vec3(0.0)) return offset;
  return in_world(offset - job.folds * roundEven(offset / max(job.folds, 1e-20)));
}
