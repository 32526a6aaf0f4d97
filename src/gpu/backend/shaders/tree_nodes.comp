// Builds a tree's nodes. A workgroup takes consecutive nodes of one level, and then their ancestors.
#version 460
#define MEMORY_QUALIFIER coherent
#include "gpu/backend/shaders/kernel.glsl"
#include "gpu/backend/shaders/tree.glsl"

layout(binding = 0, scalar) uniform Jobs { IndexJob jobs[MAX_JOBS]; };
#define job jobs[gl_WorkGroupID.y]

/// `child` is an agent of a leaf, or the first leaf of a child node.
Multipole multipole_of_child(uint top, uint level, uint child) {
  if (level > 0) return multipole_of_node(job.tree, node_index(top, level - 1, child));
  return Multipole(vector_of(job.sorted.positions.at[child]), vec3(0.0), 1.0, 0.0, vec3(0.0), vec3(0.0));
}

/// The sort is stable, so the agents before one at the same point have lower ids.
uint duplicates_before(uint first) {
  const uvec3 position = job.sorted.positions.at[first].xyz;
  uint count = 0;
  while (count < min(first, MAX_DUPLICATES) && job.sorted.positions.at[first - count - 1].xyz == position) {
    ++count;
  }
  return count;
}

void build_node(uint level, uint number) {
  const uint agents = job.sorted.count.at[0];
  const uint leaves = leaves_for(agents);
  const uint top = top_level_for(leaves);
  if (level > top || number >= leaves_under(top - level)) return;
  const uint leaf = number * leaves_under(level);
  if (leaf >= leaves) return;

  const bool is_leaf = level == 0;
  const uint stride = is_leaf ? 1 : leaves_under(level - 1);
  const uint begin = is_leaf ? leaf * LEAF_SIZE : leaf;
  const uint end = is_leaf ? min(begin + LEAF_SIZE, agents) : min(begin + 4 * stride, leaves);

  Multipole parent = Multipole(multipole_of_child(top, level, begin).anchor, vec3(0.0), 0.0, 0.0, vec3(0.0), vec3(0.0));
  Bounds box = Bounds(parent.anchor, parent.anchor);
  uint duplicates = MAX_DUPLICATES;
  for (uint k = begin; k < end; k += stride) {
    const Multipole child = multipole_of_child(top, level, k);
    Bounds child_box = Bounds(child.anchor, child.anchor);
    if (!is_leaf) {
      child_box = bounds_of_node(job.tree, node_index(top, level - 1, k));
      duplicates = min(duplicates, duplicates_of_node(job.tree, node_index(top, level - 1, k)));
    }
    box = Bounds(min(box.low, child_box.low), max(box.high, child_box.high));
    parent.centroid_offset += child.count * to_centroid(child, parent.anchor);
    parent.count += child.count;
  }
  if (is_leaf) duplicates = box.low == box.high ? duplicates_before(begin) : 0;
  parent.centroid_offset /= parent.count;
  for (uint k = begin; k < end; k += stride) {
    const Multipole child = multipole_of_child(top, level, k);
    const vec3 r = to_centroid(child, parent.anchor) - parent.centroid_offset;
    parent.radius = max(parent.radius, length(r) + child.radius);
    parent.squares += child.squares + child.count * r * r;
    parent.products += child.products + child.count * r * r.yzx;
  }
  const vec3 to_corner = max(to_centroid(parent, box.low), -to_centroid(parent, box.high));
  parent.radius = min(parent.radius, length(to_corner));

  const uint node = node_index(top, level, leaf);
  job.tree.boxes.at[QUADS_PER_BOX * node] = quad_of(box.low, duplicates);
  job.tree.boxes.at[QUADS_PER_BOX * node + 1] = quad_of(box.high, 0);
  job.tree.multipoles.at[QUADS_PER_MULTIPOLE * node] = floatBitsToUint(vec4(parent.anchor, parent.count));
  job.tree.multipoles.at[QUADS_PER_MULTIPOLE * node + 1] = floatBitsToUint(vec4(parent.centroid_offset, parent.radius));
  job.tree.multipoles.at[QUADS_PER_MULTIPOLE * node + 2] = quad_of(parent.squares, 0);
  job.tree.multipoles.at[QUADS_PER_MULTIPOLE * node + 3] = quad_of(parent.products, 0);
}

void main() {
  if (should_skip()) return;
  const uint lane = gl_LocalInvocationID.x;
  const uint group = invocation() / MAX_GROUP_SIZE;
  for (uint above = 0; above < LEVELS_PER_DISPATCH; ++above) {
    const uint nodes = MAX_GROUP_SIZE >> (2 * above);
    if (lane < nodes) build_node(job.level + above, group * nodes + lane);
    memoryBarrierBuffer();
    barrier();
  }
}
