// Integration, collision response and orientation. Writes the next state and leaves this one
// intact.
#version 460
#include "gpu/backend/shaders/kernel.glsl"
#include "gpu/backend/shaders/agents.glsl"
#include "core/behaviors/law/motion.inl"
#include "core/behaviors/law/pose.inl"

layout(constant_id = 3) const bool HAS_OBSTACLES = false;

layout(binding = 0, scalar) uniform Job {
  MoveJob job;
  SetView set;
};

#include "core/geometry/query/queries.inl"

POINTER_TO(Boxes, Box, 4);
POINTER_TO(PoseRules, PoseRule, 4);
POINTER_TO(Gaits, Gait, 4);

/// Tests the bits, because a shader compiler may assume that no float is NaN.
bool is_finite(float x) { return (floatBitsToUint(x) & 0x7FFFFFFFu) < 0x7F800000u; }

/// Mesa's software driver exits every loop once an invocation has run 65,535 iterations in total.
/// This detects that, because a truncated sweep does not prove a path free.
bool loops_still_run() {
  uint rounds = 0;
  for (uint k = 0; k < job.three; ++k) rounds = 2 * rounds + 1;
  return rounds == 7;
}

Agent after_contact(Agent self, vec3 from) {
  const Slide end = slide(from, Slide(self.position, self.velocity), self.traits.radius,
                          self.traits.bounce, job.dt, true);
  if (loops_still_run()) {
    self.position = in_world(end.position);
    self.velocity = in_world(end.velocity);
  } else {
    self.position = from;
  }
  return self;
}

void turn_body(uint i, uint species, Agent self, vec3 earlier) {
  const vec4 orientation = uintBitsToFloat(job.agents.columns.orientations.at[i]);
  const vec2 stroke = uintBitsToFloat(job.agents.columns.strokes.at[i].xy);
  const Pose pose = next_pose(Pose(orientation.xyz, orientation.w, stroke.x, stroke.y), self, earlier,
                              Gaits(job.gaits).at[species], PoseRules(job.pose_rule).at[0]);
  job.next.orientations.at[i] = floatBitsToUint(vec4(pose.axis, pose.w));
  job.next.strokes.at[i] = floatBitsToUint(vec4(pose.sway, pose.phase, 0.0, 0.0));
}

void add_to_counter(uint counter, uint low, uint high) {
  uint carry;
  turn.counters.at[2 * counter] = uaddCarry(turn.counters.at[2 * counter], low, carry);
  turn.counters.at[2 * counter + 1] += high + carry;
}

void main() {
  if (is_idle()) return;
  const uint i = invocation();
  const uint size = job.agents.columns.count.at[0];
  if (i == 0) {
    job.next.count.at[0] = size;
    add_to_counter(COUNTER_AGENT_STEPS, size, 0);
    add_to_counter(COUNTER_PAIRS, atomicExchange(turn.status.at[0].pairs_low, 0),
                   atomicExchange(turn.status.at[0].pairs_high, 0));
  }
  if (i >= size) return;

  const Agent before = agent_at(job.agents, i);
  const uint species = word_of(job.agents.columns.positions.at[i]);
  const uvec4 effect = job.effects.accelerations.at[i];
  uvec4 unsmoothed = uvec4(0);
  if (job.has_heading_rules != 0) unsmoothed = job.effects.unsmoothed.at[i];
  vec3 push = vector_of(effect);
  if ((job.next.present & HAS_AVERAGES) != 0) {
    const uvec4 average = job.agents.columns.averages.at[i];
    if (job.smooths != 0) push = smooth_acceleration(vector_of(average), push, before.traits);
    job.next.averages.at[i] = quad_of(push, average.w);
  }
  push += vector_of(unsmoothed);

  Agent self = before;
  if ((effect.w & MARK_COINCIDES) != 0) {
    const BitPair key = BitPair(job.first_parting_key, job.second_parting_key);
    self.position += in_world(parting_move(self, key, self.id, job.agents.columns.step));
  }
  self.velocity = in_world(next_velocity(self, push, job.dt));
  self.position = add_scaled(self.position, job.dt, self.velocity);
  const vec3 change = job.dt * (vector_of(effect) + vector_of(unsmoothed));
  if (!is_finite(dot(change, change) + dot(self.velocity, self.velocity)) || !is_sound(self)) {
    atomicMin(turn.status.at[0].diverged, self.id);
    halt();
    return;
  }

  const Box box = Boxes(job.box).at[0];
  if (set.edges == EDGES_WALLS) self = stop_at_walls(self, box);
  self.position = in_world(self.position);
  self.velocity = in_world(self.velocity);
  if (HAS_OBSTACLES) self = after_contact(self, before.position);
  if (set.edges == EDGES_WRAP) self.position = in_world(wrap(self.position, box));
  self.heading = next_heading(self.heading, self.velocity);

  job.next.positions.at[i] = quad_of(self.position, species);
  job.next.velocities.at[i] = quad_of(self.velocity, self.id);
  if ((job.next.present & HAS_HEADINGS) != 0) {
    job.next.headings.at[i] = quad_of(self.heading, unsmoothed.w);
  }
  if ((job.next.present & HAS_POSES) != 0) turn_body(i, species, self, before.velocity);
  if (job.has_deaths != 0) {
    job.fates.at[i] = uvec2((effect.w & MARK_KILLED) != 0 || dies(self, job.dt) ? 1 : 0, i);
  }
}
