// Finds each actor's direction. One invocation casts ahead. If that ray is blocked, several try the
// other directions in parallel for the first that is clear, or else the longest free path.
#version 460
#include "gpu/backend/shaders/kernel.glsl"

layout(binding = 0, scalar) uniform Job {
  LawJob job;
  SetView set;
};

#include "gpu/backend/shaders/actors.glsl"
#include "gpu/backend/shaders/sight.glsl"
#include "core/geometry/query/queries.inl"

void main() {
  if (is_idle()) return;
  const bool looks_ahead = job.sight_stage == SIGHT_AHEAD;
  const bool measures = job.sight_stage == SIGHT_FURTHEST;
  const uint lanes = looks_ahead ? 1 : RAY_LANES;
  const uint slot = invocation() / lanes;
  if (slot >= job.order.count.at[0]) return;
  // Whatever the order of the invocations, this skips only directions that cannot win.
  const uint best_possible = score_of(measures ? LAST_RAY : job.first_ray, ALL_THE_WAY);
  if (!looks_ahead && SEEN(slot) >= best_possible) return;
  const uint place = actor_at(slot);
  if (looks_ahead) SEEN(slot) = place == NONE ? AHEAD_IS_CLEAR : 0;
  if (place == NONE) return;

  const Agent self = agent_at(job.agents, place);
  const Eye eye = eye_of(self.position, self.heading, self.traits.radius, job.reach);
  for (uint ray = job.first_ray + invocation() % lanes; ray < job.end_ray; ray += lanes) {
    vec3 way = eye.ahead;
    if (!looks_ahead) way = way_of(eye, points[ray - 1]);
    const Path path = line_of_sight(eye, way);
    const Verdict verdict = glance(path, !measures);
    const bool sweeps = measures || verdict.is_unsure;
    const Hit hit = sweep(path, sweeps, measures ? SWEEP_FROZEN : SWEEP_ANY);
    uint score = verdict.is_blocked || (sweeps && hit.found) ? 0 : score_of(ray, ALL_THE_WAY);
    if (measures) score = score_of(ray, uint(clamp(hit.time, 0.0, 1.0) * float(ALL_THE_WAY - 1)));
    if (max(atomicMax(SEEN(slot), score), score) > score_of(ray + lanes, ALL_THE_WAY)) break;
  }
}
