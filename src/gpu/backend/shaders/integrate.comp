// Integration, collision response and orientation. Writes the next state, in the order of a
// spatial index, and leaves this one intact.
#version 460
#include "gpu/backend/shaders/kernel.glsl"
#include "gpu/backend/shaders/agents.glsl"
#include "gpu/backend/shaders/marks.glsl"
#include "core/behaviors/law/motion.inl"
#include "core/behaviors/law/clips.inl"

layout(constant_id = 3) const bool HAS_OBSTACLES = false;

layout(binding = 0, scalar) uniform Job {
  IntegrateJob job;
  CollisionWorldView world;
};

#include "core/geometry/query/queries.inl"

#define locomotion job.locomotion
#include "core/behaviors/locomotion/locomotion.inl"

POINTER_TO(Boxes, Box, 4);
POINTER_TO(PoseRules, PoseConstants, 4);
POINTER_TO(Gaits, Gait, 4);

#include "gpu/backend/shaders/partial_sweep.glsl"

/// What an invocation keeps for the next round, in the middle of `slide`.
struct SlideCarry {
  SlideState state;
  PartialSweep partial;
  int sweeps;
};
POINTER_TO(SlideCarries, SlideCarry, 4);
const int SLIDE_DONE = -1;

/// `slide`, over as many rounds as it needs. Returns whether it ended in this one.
bool resolve_contact(inout Agent self, vec3 from) {
  const Kinematics wanted = Kinematics(self.position, self.velocity);
  SlideCarry carry = SlideCarry(begin_slide(from, wanted), new_sweep(), 0);
  if (dispatch.round > 0) carry = SlideCarries(job.carry).at[gl_GlobalInvocationID.x];
  if (carry.sweeps == SLIDE_DONE) return false;

  sweep_work_left = int(WORK_PER_ROUND);
  bool is_free = false;
  while (!is_free && carry.sweeps < MAX_SLIDE_SWEEPS) {
    const Path path = path_between(from, carry.state.end, self.params.radius);
    if (!continue_sweep(carry.partial, path, SWEEP_MOVING)) break;
    is_free = !carry.partial.hit.found;
    const float bounce = carry.sweeps == 0 ? self.params.bounce : 0.0;
    if (!is_free) carry.state = resolve_hit(carry.partial.hit, carry.state, from, bounce, job.dt);
    carry.partial = new_sweep();
    ++carry.sweeps;
  }
  if (!is_sweep_paused()) carry.sweeps = SLIDE_DONE;
  if (has_next_round()) SlideCarries(job.carry).at[gl_GlobalInvocationID.x] = carry;
  if (is_sweep_paused()) {
    request_next_round(0);
    return false;
  }

  const SlideResult end = end_slide(carry.state, from, wanted, self.params.bounce, !is_free);
  self.position = in_world(end.position);
  self.velocity = in_world(end.velocity);
  const word flags = job.reported_contacts &
      ((end.is_pinched ? CONTACT_PINCHED : 0U) | (end.has_hit ? CONTACT_TOUCHED : 0U));
  if (flags != 0U) {
    const word at = 1 + 2 * atomicAdd(job.contacts.at[0], 1);
    job.contacts.at[at] = self.id;
    job.contacts.at[at + 1] = flags;
  }
  return true;
}

#define FORCE_ID(k) word_of(job.forces.at[k])

vec3 external_force(uint id) {
  LOWER_BOUND(k, job.force_count, FORCE_ID, id)
  return k < job.force_count && FORCE_ID(k) == id ? vector_of(job.forces.at[k]) : vec3(0.0);
}

vec4 floats_at(int quad, uint i) {
  return has_quad(job.next, quad) ? uintBitsToFloat(job.agents.columns.quads[quad].at[i]) : vec4(0.0);
}

void update_pose(uint i, uint to, uint species, Agent self, vec3 previous_velocity, Mover mover) {
  const vec4 orientation = floats_at(ORIENTATIONS, i);
  const vec4 cycle = floats_at(ANIMATION, i);
  const vec4 weights = floats_at(CLIPS, i);
  const Gait gait = Gaits(job.gaits).at[species];
  const PoseConstants rule = PoseRules(job.pose_rule).at[0];
  Animation next = Animation(Pose(orientation.xyz, orientation.w, cycle.x, cycle.y),
                             Clips(weights.x, weights.y, weights.z, cycle.z, cycle.w));
  if (has_quad(job.next, CLIPS)) {
    next = next_animation(next, self, previous_velocity, mover.state, mover.normal, gait, rule);
    job.next.quads[CLIPS].at[to] = floatBitsToUint(vec4(next.clips.glide, next.clips.rest, next.clips.walk, 0.0));
  } else {
    next.pose = next_pose(next.pose, self, previous_velocity, gait, rule);
  }
  job.next.quads[ORIENTATIONS].at[to] = floatBitsToUint(vec4(next.pose.axis, next.pose.w));
  job.next.quads[ANIMATION].at[to] = floatBitsToUint(vec4(next.pose.sway, next.pose.phase, next.clips.effort, next.clips.burst));
}

Guidance guidance_at(uint i) {
  float f[GUIDANCE_FIELDS];
  for (int k = 0; k < GUIDANCE_FIELDS; ++k) {
    const bool is_given = (job.accumulators.guidance_fields >> k & 1u) != 0;
    f[k] = is_given ? job.accumulators.guidance.at[guidance_element(job.accumulators, k, i)] : 0.0;
  }
  return Guidance(in_world(vec3(f[0], f[1], f[2])), f[3], in_world(vec3(f[4], f[5], f[6])),
                  in_world(vec3(f[7], f[8], f[9])), f[10], f[11], f[12], f[13]);
}

Mover mover_at(uint i, Agent self, vec4 states) {
  const vec4 anchor = floats_at(ANCHORS, i);
  const vec4 normal = floats_at(NORMALS, i);
  return Mover(self.position, self.velocity, self.heading, states.x, states.w, anchor.xyz, normal.xyz,
               anchor.w, normal.w, false, false);
}

void store_states(uint to, Mover mover, float alarm, float stopping) {
  if (has_quad(job.next, STATES)) {
    if (is_on_approach_or_perch(mover)) stopping = 1.0;
    job.next.quads[STATES].at[to] = floatBitsToUint(vec4(mover.state, alarm, stopping, mover.support));
  }
  if (!has_quad(job.next, ANCHORS)) return;
  job.next.quads[ANCHORS].at[to] = floatBitsToUint(vec4(mover.anchor, mover.timer));
  job.next.quads[NORMALS].at[to] = floatBitsToUint(vec4(mover.normal, mover.height));
}

uvec4 attribute_changes(uint i, int quad) {
  uvec4 changes = uvec4(0);
  for (int part = 0; part < 4; ++part) {
    const uint k = 4 * (quad - FIRST_ATTRIBUTE_QUAD) + part;
    if (k < job.accumulators.attribute_count) changes[part] = job.accumulators.attributes.at[k * job.accumulators.stride + i];
  }
  return changes;
}

void main() {
  if (should_skip()) return;
  const uint to = invocation();
  const uint size = job.agents.columns.count.at[0];
  if (to == 0) job.next.count.at[0] = dispatch.counts.at[0].agents = size;
  if (to >= size) return;

  const uint i = job.is_ordered != 0 ? value_of(job.order.at[to]) : to;
  const Agent before = agent_at(job.agents, i);
  const uvec4 accumulated = job.accumulators.accelerations.at[i];
  uint species = word_of(job.agents.columns.quads[POSITIONS].at[i]);
  if (accumulated.w >> SPECIES_SHIFT != 0) species = (accumulated.w >> SPECIES_SHIFT) - 1;
  uvec4 unsmoothed = uvec4(0);
  if (job.has_heading_rules != 0) unsmoothed = job.accumulators.unsmoothed.at[i];
  vec3 accel = vector_of(accumulated);
  if (has_quad(job.next, SMOOTHED)) {
    const uvec4 average = job.agents.columns.quads[SMOOTHED].at[i];
    if (job.smooths != 0) accel = smooth_acceleration(vector_of(average), accel, before.params);
    job.next.quads[SMOOTHED].at[to] = quad_of(accel, average.w);
  }
  const bool is_assigned = (accumulated.w & FLAG_SETS_VELOCITY) != 0;
  accel += (is_assigned ? vec3(0.0) : vector_of(unsmoothed)) + external_force(before.id);

  Agent self = before;
  if ((accumulated.w & FLAG_COINCIDENT) != 0) {
    const BitPair key = BitPair(job.first_jitter_key, job.second_jitter_key);
    self.position += in_world(jitter(self, key, self.id, job.agents.columns.step));
  }
  if (is_assigned) self.velocity = vector_of(unsmoothed);
  const DragFactors drag = drag_unless(is_assigned, drag_factors(self.params.drag, job.dt), job.dt);
  const bool is_guided = job.accumulators.guidance_fields != 0;
  Guidance guidance = no_guidance();
  if (is_guided) guidance = guidance_at(i);
  const vec4 states = floats_at(STATES, i);
  const float stopping = next_stopping(states.z, guidance, job.dt);
  self.params.min_speed *= 1.0 - stopping;
  self.velocity = in_world(next_velocity(self, accel, drag));
  self = move_guided(self, guidance, job.dt);
  const vec3 change = job.dt * (vector_of(accumulated) + vector_of(unsmoothed));
  if (!is_finite(dot(change, change) + dot(self.velocity, self.velocity)) || !is_bounded(self)) {
    atomicMin(dispatch.status.at[0].diverged, self.id);
    halt();
    return;
  }

  Mover mover = mover_at(i, self, states);
  if (has_option(INTEGRATE_LOCOMOTION)) {
    Agent start = before;
    start.params = self.params;
    const int first_species = int(word_of(job.agents.columns.quads[POSITIONS].at[i]));
    mover = locomote(mover, start, first_species, guidance.support, job.agents.columns.step, job.dt);
    self.position = mover.position;
    self.velocity = mover.velocity;
    if (mover.is_steered) self.params.min_speed = 0.0;
  }

  const Box box = Boxes(job.box).at[0];
  const Agent free = self;
  if (world.boundary == BOUNDARY_WALLS && !mover.is_placed) self = collide_with_walls(self, box);
  self.position = in_world(self.position);
  self.velocity = in_world(self.velocity);
  if (HAS_OBSTACLES && !mover.is_placed && !resolve_contact(self, before.position)) return;
  self.velocity = in_world(keep_moving(self, free, before.position, job.dt));
  const vec3 unwrapped = self.position;
  if (world.boundary == BOUNDARY_WRAP) self.position = in_world(wrap(self.position, box));
  if (has_quad(job.next, IMAGES)) {
    const vec3 images = vector_of(job.agents.columns.quads[IMAGES].at[i]) + images_between(unwrapped, self.position, box);
    job.next.quads[IMAGES].at[to] = quad_of(in_world(images), 0);
  }
  self.heading = mover.is_steered ? mover.heading : next_heading(self.heading, self.velocity);

  job.next.quads[POSITIONS].at[to] = quad_of(self.position, species);
  job.next.quads[VELOCITIES].at[to] = quad_of(self.velocity, self.id);
  if (has_quad(job.next, HEADINGS)) {
    job.next.quads[HEADINGS].at[to] = quad_of(self.heading, unsmoothed.w);
  }
  if (has_quad(job.next, ORIENTATIONS)) update_pose(i, to, species, self, before.velocity, mover);
  store_states(to, mover, guidance.alarm, stopping);
  if (has_quad(job.next, PROGRESS)) job.next.quads[PROGRESS].at[to] = job.accumulators.progress.at[i];
  for (int q = FIRST_ATTRIBUTE_QUAD; q < STATES && has_quad(job.next, q); ++q) {
    job.next.quads[q].at[to] = job.agents.columns.quads[q].at[i] ^ attribute_changes(i, q);
  }
  for (int q = FIRST_CARRIED_QUAD; q < MAX_QUADS; ++q) {
    if (has_quad(job.next, q)) job.next.quads[q].at[to] = job.agents.columns.quads[q].at[i];
  }
  const uint rank = job.agents.columns.ranks.at[i];
  job.next.ranks.at[to] = rank;
  if (job.has_deaths != 0 && ((accumulated.w & FLAG_KILLED) != 0 || dies(self, job.dt))) mark(job.dead, to, rank);
  if (job.has_parents != 0 && (accumulated.w & FLAG_REPRODUCES) != 0) mark(job.parents, to, rank);
}
