// Finds each actor's direction. One invocation casts ahead. If that ray is blocked, several try the
// other directions in parallel for the first that is clear, or else the longest free path.
#version 460
#include "gpu/backend/shaders/kernel.glsl"

layout(binding = 0, scalar) uniform Job {
  LawJob job;
  CollisionWorldView world;
};

#include "gpu/backend/shaders/actors.glsl"
#include "gpu/backend/shaders/raycast.glsl"
#include "core/geometry/query/queries.inl"

void main() {
  if (should_skip()) return;
  const bool looks_ahead = job.raycast_stage == RAYCAST_AHEAD;
  const bool measures = job.raycast_stage == RAYCAST_FURTHEST;
  const uint lanes = looks_ahead ? 1 : RAY_LANES;
  const uint slot = invocation() / lanes;
  if (slot >= job.actor_order.count.at[0]) return;
  // Whatever the order of the invocations, this skips only directions that cannot win.
  const uint best_possible = score_of(measures ? LAST_RAY : job.first_ray, FULL_RANGE);
  if (!looks_ahead && BEST_SCORE(slot) >= best_possible) return;
  const uint index = actor_at(slot);
  if (looks_ahead) BEST_SCORE(slot) = index == NONE ? AHEAD_IS_CLEAR : 0;
  if (index == NONE) return;

  const Agent self = agent_at(job.agents, index);
  const LocalFrame frame = make_local_frame(self.position, self.heading, self.params.radius, job.range);
  for (uint ray = job.first_ray + invocation() % lanes; ray < job.end_ray; ray += lanes) {
    vec3 direction = frame.forward;
    if (!looks_ahead) direction = world_direction(frame, points[ray - 1]);
    const Path path = line_of_sight(frame, direction);
    const QuickTest quick = quick_test(path, !measures);
    const bool sweeps = measures || quick.is_uncertain;
    const Hit hit = sweep(path, sweeps, measures ? SWEEP_FROZEN : SWEEP_ANY);
    uint score = quick.is_blocked || (sweeps && hit.found) ? 0 : score_of(ray, FULL_RANGE);
    if (measures) score = score_of(ray, uint(clamp(hit.time, 0.0, 1.0) * float(FULL_RANGE - 1)));
    if (max(atomicMax(BEST_SCORE(slot), score), score) > score_of(ray + lanes, FULL_RANGE)) break;
  }
}
