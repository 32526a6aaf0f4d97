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

#include "gpu/backend/shaders/partial_sweep.glsl"

/// What an invocation keeps for the next round.
struct RayCarry {
  PartialSweep partial;
  uint ray;
};
POINTER_TO(RayCarries, RayCarry, 4);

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
  if (looks_ahead && dispatch.round == 0) BEST_SCORE(slot) = index == NONE ? AHEAD_IS_CLEAR : 0;
  if (index == NONE) return;

  const Agent self = agent_at(job.agents, index);
  const LocalFrame frame = make_local_frame(self.position, self.heading, self.params.radius, job.range);
  RayCarry carry = RayCarry(new_sweep(), job.first_ray + invocation() % lanes);
  if (dispatch.round > 0) carry = RayCarries(job.carry).at[gl_GlobalInvocationID.x];
  sweep_work_left = int(WORK_PER_ROUND);
  while (carry.ray < job.end_ray) {
    const uint ray = carry.ray;
    vec3 direction = frame.forward;
    if (!looks_ahead) direction = world_direction(frame, points[ray - 1]);
    const Path path = line_of_sight(frame, direction);
    const QuickTest quick = quick_test(path, !measures);
    sweep_work_left -= 64;
    const bool sweeps = measures || quick.is_uncertain;
    if (sweeps && !continue_sweep(carry.partial, path, measures ? SWEEP_FROZEN : SWEEP_ANY)) break;
    const Hit hit = carry.partial.hit;
    uint score = quick.is_blocked || hit.found ? 0 : score_of(ray, FULL_RANGE);
    if (measures) score = score_of(ray, uint(clamp(hit.time, 0.0, 1.0) * float(FULL_RANGE - 1)));
    const bool is_beaten = max(atomicMax(BEST_SCORE(slot), score), score) > score_of(ray + lanes, FULL_RANGE);
    carry = RayCarry(new_sweep(), is_beaten ? job.end_ray : ray + lanes);
  }
  if (has_next_round()) RayCarries(job.carry).at[gl_GlobalInvocationID.x] = carry;
  if (carry.ray < job.end_ray) request_next_round(0);
}
