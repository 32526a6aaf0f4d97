// Finds each actor's k nearest neighbors. They are kept in a max-heap, interleaved across
// invocations so that memory accesses coalesce.
#version 460
#include "gpu/backend/shaders/kernel.glsl"

layout(binding = 0, scalar) uniform Job { LawJob job; };

#include "gpu/backend/shaders/actors.glsl"
#include "gpu/backend/shaders/tree.glsl"

/// A heap entry: the bits of a squared distance, and a slot of the spatial index or NONE.
#define RANKED(rank) job.chosen.at[(rank) * job.chosen_stride + gl_GlobalInvocationID.x]

uint work = 0;

/// The state is in id order, so state indices break ties as ids would.
bool is_further(uvec2 a, uvec2 b) {
  if (a.x != b.x || a.y == b.y) return a.x > b.x;
  return word_of(job.others.positions.at[a.y]) > word_of(job.others.positions.at[b.y]);
}

/// Returns the new root.
uvec2 replace_furthest(uvec2 found) {
  uint hole = 0;
  for (uint child = 1; child < job.neighbors; child = 2 * hole + 1, ++work) {
    uvec2 further = RANKED(child);
    if (child + 1 < job.neighbors && is_further(RANKED(child + 1), further)) {
      further = RANKED(++child);
    }
    if (!is_further(further, found)) break;
    RANKED(hole) = further;
    hole = child;
  }
  RANKED(hole) = found;
  return RANKED(0);
}

float squared_gap(uint node, vec3 position) {
  const Bounds box = bounds_of_node(job.tree, node);
  const vec3 to_low = box.low - position;
  const vec3 to_high = box.high - position;
  vec3 gap = max(to_low, -to_high);
  if (job.folds != vec3(0.0)) gap = min(gap, job.folds - max(to_high, -to_low));
  gap = in_world(max(gap, 0.0));
  return dot(gap, gap);
}

/// Finds a nearby leaf by descending into the nearest child at each level.
uint leaf_near(vec3 position, uint top, uint leaves) {
  uint leaf = 0;
  for (uint level = top; level-- > 0;) {
    float least = FAR * FAR;
    const uint end = min(leaf + leaves_under(level + 1), leaves);
    for (uint child = leaf; child < end; child += leaves_under(level)) {
      const float gap = squared_gap(place_of_node(top, level, child), position);
      if (gap < least) leaf = child;
      least = min(gap, least);
    }
  }
  return leaf;
}

void main() {
  if (is_idle()) return;
  const uint place = actor_at(invocation());
  if (place == NONE) return;
  const Agent self = agent_at(job.agents, place);
  const uint others = job.others.count.at[0];
  const uint leaves = leaves_for(others);
  const uint top = top_level_for(leaves);

  // Leaves are visited in the order of their XOR with the home leaf, so the search widens from it.
  Walk walk = Walk(0, 0);
  uint home;
  if (turn.round == 0) {
    const bool is_member = invocation() < others && word_of(job.others.positions.at[invocation()]) == place;
    home = is_member ? invocation() / LEAF_SIZE : leaf_near(self.position, top, leaves);
    for (uint rank = 0; rank < job.neighbors; ++rank) {
      RANKED(rank) = uvec2(floatBitsToUint(job.radius_squared), NONE);
    }
  } else {
    const uvec4 carried = job.carried.at[gl_GlobalInvocationID.x];
    walk = Walk(carried.x, carried.y);
    home = carried.z;
  }

  uvec2 furthest = RANKED(0);
  uint examined = 0;
  while (walk.leaf < leaves_under(top) && work < WORK_PER_ROUND) {
    // Each invocation advances to its next leaf first, so that all scan their leaves in lockstep.
    uint leaf = NONE;
    for (; leaf == NONE && walk.leaf < leaves_under(top) && work < WORK_PER_ROUND; ++work) {
      const uint first = (walk.leaf ^ home) & ~(leaves_under(walk.level) - 1);
      const bool is_near =
          first < leaves && 0.99999 * squared_gap(place_of_node(top, walk.level, first),
                                                  self.position) <= uintBitsToFloat(furthest.x);
      if (is_near && walk.level == 0) leaf = first;
      walk = is_near && walk.level > 0 ? Walk(walk.leaf, walk.level - 1) : past_node(walk);
    }
    const uint end = leaf != NONE ? min((leaf + 1) * LEAF_SIZE, others) : 0;
    for (uint slot = leaf * LEAF_SIZE; slot < end; ++slot, ++work, ++examined) {
      const uvec4 entry = job.others.positions.at[slot];
      const vec3 offset = folded(vector_of(entry) - self.position);
      const float squared = dot(offset, offset);
      const uvec2 found = uvec2(floatBitsToUint(squared), slot);
      if (found.x > furthest.x || entry.w == place) continue;
      if (vector_of(entry) == self.position) mark_actor(place, MARK_COINCIDES);
      const Neighbor other = Neighbor(offset, squared + LEAST_DISTANCE_SQUARED, vec3(0.0), true);
      if (squared >= job.radius_squared || !in_view(self.heading, other, job.view_threshold)) continue;
      if (is_further(furthest, found)) furthest = replace_furthest(found);
    }
  }

  count_pairs(examined);
  if (has_next_round()) job.carried.at[gl_GlobalInvocationID.x] = uvec4(walk.leaf, walk.level, home, 0);
  if (walk.leaf < leaves_under(top)) ask_for_next_round(0);
}
