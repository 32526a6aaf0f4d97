// Runs a law with one actor per invocation.

Constants law_constants() { return ConstantsList(job.constants).at[0]; }

void add_effect(uint place, vec3 push, float bank) {
  Quads totals = job.is_heading_rule != 0 ? job.effects.unsmoothed : job.effects.accelerations;
  uvec4 total = totals.at[place];
  if (job.is_heading_rule != 0) total.w = floatBitsToUint(uintBitsToFloat(total.w) + job.fade * bank);
  totals.at[place] = quad_of(vector_of(total) + job.fade * push, total.w);
}

#if defined(LAW_KIND_Alone)

void run_actor(uint place, Agent self) {
  add_effect(place, acceleration(self, law_constants()), 0.0);
}

#elif defined(LAW_KIND_Sight)

#include "gpu/backend/shaders/sight.glsl"
#include "core/geometry/query/queries.inl"

void run_actor(uint place, Agent self) {
  const uint seen = SEEN(invocation());
  if (seen == AHEAD_IS_CLEAR) return;
  const Eye eye = eye_of(self.position, self.heading, self.traits.radius, job.reach);
  const vec3 way = in_world(way_of(eye, points[ray_of(seen) - 1]));
  add_effect(place, acceleration(way, self, law_constants()), 0.0);
}

#else

#include "gpu/backend/shaders/pairs.glsl"

#endif

#if defined(LAW_KIND_Field)
#include "gpu/backend/shaders/field.glsl"
#endif

void main() {
  if (is_idle()) return;
#if defined(LAW_KIND_Field)
  if (STAGE >= LAW_DIRECT) {
    run_field();
    return;
  }
#endif
  const uint place = actor_at(invocation());
  if (place != NONE) run_actor(place, agent_at(job.agents, place));
}
