// Runs a law with one actor per invocation.

Constants law_constants() { return ConstantsList(job.constants).at[0]; }

float weight_of(uint index) {
  return job.fade * (job.weighting == WEIGHT_ACTORS ? job.accumulators.weights.at[index] : 1.0);
}

void accumulate_guidance(uint index, Guidance given) {
  const float weight = weight_of(index);
  if (weight <= 0.0) return;
  const float fields[GUIDANCE_FIELDS] = {
      given.velocity.x,     given.velocity.y,     given.velocity.z,     given.control,
      given.impulse.x,      given.impulse.y,      given.impulse.z,      given.displacement.x,
      given.displacement.y, given.displacement.z, given.contacts,       given.stopping,
      given.support,        given.alarm};
  for (int k = 0; k < GUIDANCE_FIELDS; ++k) {
    if ((job.guides >> k & 1u) == 0) continue;
    const uint element = guidance_element(job.accumulators, k, index);
    const float total = job.accumulators.guidance.at[element];
    job.accumulators.guidance.at[element] = k == ALARM_FIELD ? max(total, fields[k]) : total + weight * fields[k];
  }
}

void accumulate(uint index, vec3 accel, float bank) {
  const float weight = weight_of(index);
  if (weight <= 0.0) return;
  Quads totals = job.is_heading_rule != 0 ? job.accumulators.unsmoothed : job.accumulators.accelerations;
  uvec4 total = totals.at[index];
  if (job.is_heading_rule != 0) total.w = floatBitsToUint(uintBitsToFloat(total.w) + weight * bank);
  totals.at[index] = quad_of(vector_of(total) + weight * accel, total.w);
}

#if defined(LAW_KIND_Unary)

void run_actor(uint index, Agent self) {
  const Constants rule = law_constants();
#ifdef LAW_HAS_next_progress
  const uint element = 4 * index + job.progress_slot;
  const bool has_slot = job.progress_slot != NONE;
  if (has_slot) self.progress = Reals(job.agents.columns.quads[PROGRESS]).at[element];
  const Sums sums = scan_points(self, rule);
  accumulate(index, acceleration(sums, self, rule), 0.0);
#ifdef LAW_HAS_guidance
  accumulate_guidance(index, guidance(sums, self, rule));
#endif
  if (has_slot) Reals(job.accumulators.progress).at[element] = next_progress(sums, rule);
#else
  accumulate(index, acceleration(self, rule), 0.0);
#endif
}

#elif defined(LAW_KIND_Raycast)

#include "gpu/backend/shaders/raycast.glsl"
#include "core/geometry/query/queries.inl"

void run_actor(uint index, Agent self) {
  const uint score = BEST_SCORE(invocation());
  if (score == AHEAD_IS_CLEAR) return;
  const LocalFrame frame = make_local_frame(self.position, self.heading, self.params.radius, job.range);
  const vec3 direction = in_world(world_direction(frame, points[ray_of(score) - 1]));
  accumulate(index, acceleration(direction, self, law_constants()), 0.0);
}

#else

#if defined(LAW_HAS_is_killed) || defined(LAW_HAS_add_surface)
#include "core/geometry/query/queries.inl"
#include "core/geometry/query/nearest.inl"
#endif
#include "gpu/backend/shaders/pairs.glsl"

#endif

#if defined(LAW_KIND_LongRange)
#include "gpu/backend/shaders/long_range.glsl"
#endif

void main() {
  if (should_skip()) return;
#if defined(LAW_KIND_LongRange)
  if (STAGE >= LAW_DIRECT) {
    run_long_range();
    return;
  }
#endif
  const uint index = actor_at(invocation());
  if (index != NONE) run_actor(index, agent_at(job.agents, index));
}
