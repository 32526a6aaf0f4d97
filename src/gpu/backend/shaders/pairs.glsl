// Connects a pair law to the neighbor search.

POINTER_TO(PairList, Pair, 4);

void finish_actor(uint index, Sums sums, Agent self, Constants rule) {
#ifdef LAW_HAS_add_surface
  if (STAGE == LAW_UNARY && job.obstacle_count > 0) {
    const Contact contact = nearest_contact(
        self.position, job.range, filter_of(Indices(job.obstacles), 0, int(job.obstacle_count), false));
    const vec3 offset = in_world(-contact.distance * contact.normal);
    const vec3 velocity = in_world(surface_velocity(contact, self.position, rule.dt));
    const bool is_found = contact.collider != NO_CONTACT;
    sums = add_surface(sums, self, Neighbor(offset, dot(offset, offset), vec3(0.0), velocity, is_found, 0, 0.0), rule);
  }
#endif
#ifdef LAW_HAS_guidance
  if (job.guides != 0) accumulate_guidance(index, guidance(sums, self, rule));
#endif
#ifdef LAW_HAS_next_bank
  accumulate(index, acceleration(sums, self, rule), next_bank(sums, self, rule));
#else
  accumulate(index, acceleration(sums, self, rule), 0.0);
#endif
#ifdef LAW_HAS_is_killed
  if (is_killed(sums, self, rule) && is_in_sight(self.position, killer_offset(sums), true)) {
    flag_actor(index, FLAG_KILLED);
  }
#endif
}

/// `entry` and `heading` are the neighbor's in `SortedAgents`. `row` is the offset of the actor's
/// species in the pair table. The compiler drops the load of a velocity that the law does not read.
Sums add_candidate(Sums sums, Agent self, vec3 offset, uvec4 entry, uvec4 heading, uint row, Constants rule) {
#ifdef LAW_HAS_is_killed
  if (job.weighting == WEIGHT_NEIGHBORS && job.accumulators.weights.at[entry.w] < 0.5) return sums;
#endif
  const uvec4 velocity = job.agents.columns.quads[VELOCITIES].at[entry.w];
  const float alarm = uintBitsToFloat(load_column(job.agents.columns, SLOT_alarm, entry.w));
  const Neighbor other = Neighbor(offset, dot(offset, offset) + MIN_DISTANCE_SQUARED, vector_of(heading),
                                  vector_of(velocity), true, word_of(velocity), alarm);
  return add_neighbor(sums, self, other, PairList(job.pairs).at[row + (heading.w & 0xFFFF)], rule);
}

#include "gpu/backend/shaders/neighbor_search.glsl"
