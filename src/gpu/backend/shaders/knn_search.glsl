// Finds each actor's k nearest neighbors. They are kept in a max-heap, interleaved across
// invocations so that memory accesses coalesce.

#include "gpu/backend/shaders/tree.glsl"

/// A heap entry: the bits of a squared distance, and a slot of the spatial index or NONE.
#define HEAP(rank) job.results.at[(rank) * job.results_stride + gl_GlobalInvocationID.x]

uint knn_work = 0;

uint id_at_slot(uint slot) {
  return word_of(job.agents.columns.quads[VELOCITIES].at[word_of(job.others.positions.at[slot])]);
}

bool is_further(uvec2 a, uvec2 b) {
  if (a.x != b.x || a.y == b.y) return a.x > b.x;
  return id_at_slot(a.y) > id_at_slot(b.y);
}

/// Returns the new root.
uvec2 replace_furthest(uvec2 found) {
  uint hole = 0;
  for (uint child = 1; child < job.knn_count; child = 2 * hole + 1, ++knn_work) {
    uvec2 further = HEAP(child);
    if (child + 1 < job.knn_count && is_further(HEAP(child + 1), further)) {
      further = HEAP(++child);
    }
    if (!is_further(further, found)) break;
    HEAP(hole) = further;
    hole = child;
  }
  HEAP(hole) = found;
  return HEAP(0);
}

float squared_gap(uint node, vec3 position) {
  const Bounds box = bounds_of_node(job.tree, node);
  const vec3 to_low = box.low - position;
  const vec3 to_high = box.high - position;
  vec3 gap = max(to_low, -to_high);
  if (job.wrap_sides != vec3(0.0)) gap = min(gap, job.wrap_sides - max(to_high, -to_low));
  gap = in_world(max(gap, 0.0));
  return dot(gap, gap);
}

/// Finds a nearby leaf by descending into the nearest child at each level.
uint leaf_near(vec3 position, uint top, uint leaves) {
  uint leaf = 0;
  for (uint level = top; level-- > 0;) {
    float smallest = FAR * FAR;
    const uint end = min(leaf + leaves_under(level + 1), leaves);
    for (uint child = leaf; child < end; child += leaves_under(level)) {
      const float gap = squared_gap(node_index(top, level, child), position);
      if (gap < smallest) leaf = child;
      smallest = min(gap, smallest);
    }
  }
  return leaf;
}

/// Continues the search for one round, and returns whether it ended in this round.
bool search_knn(uint index, Agent self) {
  const uint others = job.others.count.at[0];
  const uint leaves = leaves_for(others);
  const uint top = top_level_for(leaves);

  // Leaves are visited in the order of their XOR with the home leaf, so the search widens from it.
  Walk walk = Walk(0, 0);
  uint home;
  if (dispatch.round == 0) {
    const bool is_member = invocation() < others && word_of(job.others.positions.at[invocation()]) == index;
    home = is_member ? invocation() / LEAF_SIZE : leaf_near(self.position, top, leaves);
    for (uint rank = 0; rank < job.knn_count; ++rank) {
      HEAP(rank) = uvec2(floatBitsToUint(job.radius_squared), NONE);
    }
  } else {
    const uvec4 previous_round = job.carry.at[gl_GlobalInvocationID.x];
    walk = Walk(previous_round.x, previous_round.y);
    home = previous_round.z;
    if (walk.leaf >= leaves_under(top)) return false;
  }

  uvec2 furthest = HEAP(0);
  uint examined = 0;
  while (walk.leaf < leaves_under(top) && knn_work < WORK_PER_ROUND) {
    // Each invocation advances to its next leaf first, so that all scan their leaves in lockstep.
    uint leaf = NONE;
    for (; leaf == NONE && walk.leaf < leaves_under(top) && knn_work < WORK_PER_ROUND; ++knn_work) {
      const uint first = (walk.leaf ^ home) & ~(leaves_under(walk.level) - 1);
      const uint node = node_index(top, walk.level, first);
      const bool is_near = first < leaves && duplicates_of_node(job.tree, node) <= job.knn_count &&
                           0.99999 * squared_gap(node, self.position) <= uintBitsToFloat(furthest.x);
      if (is_near && walk.level == 0) leaf = first;
      walk = is_near && walk.level > 0 ? Walk(walk.leaf, walk.level - 1) : skip_node(walk);
    }
    const uint end = leaf != NONE ? min((leaf + 1) * LEAF_SIZE, others) : 0;
    for (uint slot = leaf * LEAF_SIZE; slot < end; ++slot, ++knn_work, ++examined) {
      const uvec4 entry = job.others.positions.at[slot];
      const vec3 offset = minimum_image(vector_of(entry) - self.position);
      const float squared = dot(offset, offset);
      const uvec2 found = uvec2(floatBitsToUint(squared), slot);
      if (found.x > furthest.x || entry.w == index) continue;
      if (vector_of(entry) == self.position) flag_actor(index, FLAG_COINCIDENT);
      const Neighbor other = Neighbor(offset, squared + MIN_DISTANCE_SQUARED, vec3(0.0), vec3(0.0), true, 0, 0.0);
      if (squared >= job.radius_squared || !in_view(self.heading, other, job.view_threshold)) continue;
      if (is_further(furthest, found)) furthest = replace_furthest(found);
    }
  }

  count_pairs(examined);
  if (has_next_round()) job.carry.at[gl_GlobalInvocationID.x] = uvec4(walk.leaf, walk.level, home, 0);
  if (walk.leaf < leaves_under(top)) request_next_round(0);
  return walk.leaf >= leaves_under(top);
}
