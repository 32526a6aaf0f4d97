// The stages that build a spatial index, except the sort.
#version 460
#include "gpu/backend/shaders/kernel.glsl"
#include "gpu/backend/shaders/grid.glsl"
#include "gpu/backend/shaders/tree.glsl"

layout(binding = 0, scalar) uniform Job { IndexJob job; };

bool is_member(uvec4 position) { return job.members.at[position.w] != 0; }

void write_cell_key(uint i) {
  const uvec4 position = job.columns.quads[POSITIONS].at[i];
  const uint key = key_in_grid(job.grid, cell_in_grid(job.grid, vector_of(position), vec3(0.0)));
  job.items.at[i] = uvec2(is_member(position) ? key : job.non_member_key, i);
}

uint key_of_item(uint i) { return key_of(job.items.at[i]); }

void write_start(uint key) {
  LOWER_BOUND(start, job.columns.count.at[0], key_of_item, key)
  job.grid.starts.at[key] = start;
}

/// An order-preserving map from floats to integers above 0.
uvec3 to_ordered(vec3 v) { return floatBitsToUint(v) ^ (uvec3(floatBitsToInt(v) >> 31) | 1u << 31); }
vec3 from_ordered(uvec3 v) { return uintBitsToFloat(v ^ (uvec3(~ivec3(v) >> 31) | 1u << 31)); }

void widen_bounds(uint i) {
  const uvec4 position = job.columns.quads[POSITIONS].at[i];
  if (!is_member(position)) return;
  const uvec3 high = subgroupMax(to_ordered(vector_of(position)));
  const uvec3 low = subgroupMax(to_ordered(-vector_of(position)));
  const uint members = subgroupAdd(1u);
  if (!subgroupElect()) return;
  for (int axis = 0; axis < 3; ++axis) {
    atomicMax(job.bounds.at[axis], high[axis]);
    atomicMax(job.bounds.at[3 + axis], low[axis]);
  }
  atomicAdd(job.bounds.at[6], members);
}

vec3 corner(uint first) {
  return from_ordered(
      uvec3(job.bounds.at[first], job.bounds.at[first + 1], job.bounds.at[first + 2]));
}

/// One word of the Hilbert index (Skilling 2004).
uint hilbert_word(uvec3 x, uint word_number) {
  for (uint bit = 1u << (HILBERT_BITS - 1); bit > 1; bit >>= 1) {
    for (int axis = 0; axis < DIMENSIONS; ++axis) {
      const bool is_set = (x[axis] & bit) != 0;
      const uint swapped = is_set ? 0 : (x.x ^ x[axis]) & (bit - 1);
      x.x ^= is_set ? bit - 1 : swapped;
      x[axis] ^= swapped;
    }
  }
  x.y ^= x.x;
  x.z ^= x.y;
  uint parity = x[DIMENSIONS - 1] >> 1;
  for (uint shift = 1; shift < 32; shift *= 2) parity ^= parity >> shift;
  x = (x ^ parity) >> (word_number * HILBERT_BITS / DIMENSIONS);

  uint result = 0;
  for (uint bit = HILBERT_BITS / DIMENSIONS; bit-- > 0;) {
    for (int axis = 0; axis < DIMENSIONS; ++axis) result = 2 * result + ((x[axis] >> bit) & 1);
  }
  return result;
}

/// Measures from the point of the bounds nearest the origin. From the corner, one distant outlier
/// would round away the order of the rest.
uvec3 hilbert_cell(vec3 position) {
  const vec3 low = -corner(3);
  const vec3 high = corner(0);
  const vec3 size = high - low;
  const float scale = float(1 << HILBERT_BITS) / max(max(size.x, size.y), max(size.z, 1e-20));
  const vec3 origin = clamp(vec3(0.0), low, high);
  const ivec3 cell = ivec3(scale * (position - origin)) + ivec3(scale * (origin - low));
  return uvec3(clamp(cell, 0, (1 << HILBERT_BITS) - 1));
}

/// The items are sorted by each word in turn, least significant first.
void write_hilbert_key(uint i) {
  const uint index = job.level == 0 ? i : value_of(job.items.at[i]);
  const uvec4 position = job.columns.quads[POSITIONS].at[index];
  uint key = is_member(position) ? 0 : job.non_member_key;
  if (key == 0 && job.bounds.at[6] > MAX_UNSORTED) {
    key = hilbert_word(hilbert_cell(vector_of(position)), job.level);
  }
  job.items.at[i] = uvec2(key, index);
}

void gather(uint i, uint size) {
  count_items_below(job.non_member_key, job.items, size, i, job.sorted.count);
  if (i >= size || key_of(job.items.at[i]) >= job.non_member_key) return;
  const uint index = value_of(job.items.at[i]);
  const uvec4 position = job.columns.quads[POSITIONS].at[index];
  uvec3 heading = uvec3(0);
  if (has_quad(job.columns, HEADINGS)) heading = job.columns.quads[HEADINGS].at[index].xyz;
  const uint tag = tag_of_row(cell_in_grid(job.grid, vector_of(position), vec3(0.0)));
  job.sorted.positions.at[i] = uvec4(position.xyz, index);
  job.sorted.headings.at[i] = uvec4(heading, position.w | tag << 16);
}

/// `child` is an agent of a leaf, or the first leaf of a child node.
Multipole multipole_of_child(uint top, uint child) {
  if (job.level > 0) return multipole_of_node(job.tree, node_index(top, job.level - 1, child));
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

void build_node(uint number) {
  const uint agents = job.sorted.count.at[0];
  const uint leaves = leaves_for(agents);
  const uint top = top_level_for(leaves);
  if (job.level > top || number >= leaves_under(top - job.level)) return;
  const uint leaf = number * leaves_under(job.level);
  if (leaf >= leaves) return;

  const bool is_leaf = job.level == 0;
  const uint stride = is_leaf ? 1 : leaves_under(job.level - 1);
  const uint begin = is_leaf ? leaf * LEAF_SIZE : leaf;
  const uint end = is_leaf ? min(begin + LEAF_SIZE, agents) : min(begin + 4 * stride, leaves);

  Multipole parent = Multipole(multipole_of_child(top, begin).anchor, vec3(0.0), 0.0, 0.0, vec3(0.0), vec3(0.0));
  Bounds box = Bounds(parent.anchor, parent.anchor);
  uint duplicates = MAX_DUPLICATES;
  for (uint k = begin; k < end; k += stride) {
    const Multipole child = multipole_of_child(top, k);
    Bounds child_box = Bounds(child.anchor, child.anchor);
    if (!is_leaf) {
      child_box = bounds_of_node(job.tree, node_index(top, job.level - 1, k));
      duplicates = min(duplicates, duplicates_of_node(job.tree, node_index(top, job.level - 1, k)));
    }
    box = Bounds(min(box.low, child_box.low), max(box.high, child_box.high));
    parent.centroid_offset += child.count * to_centroid(child, parent.anchor);
    parent.count += child.count;
  }
  if (is_leaf) duplicates = box.low == box.high ? duplicates_before(begin) : 0;
  parent.centroid_offset /= parent.count;
  for (uint k = begin; k < end; k += stride) {
    const Multipole child = multipole_of_child(top, k);
    const vec3 r = to_centroid(child, parent.anchor) - parent.centroid_offset;
    parent.radius = max(parent.radius, length(r) + child.radius);
    parent.squares += child.squares + child.count * r * r;
    parent.products += child.products + child.count * r * r.yzx;
  }
  const vec3 to_corner = max(to_centroid(parent, box.low), -to_centroid(parent, box.high));
  parent.radius = min(parent.radius, length(to_corner));

  const uint node = node_index(top, job.level, leaf);
  job.tree.boxes.at[QUADS_PER_BOX * node] = quad_of(box.low, duplicates);
  job.tree.boxes.at[QUADS_PER_BOX * node + 1] = quad_of(box.high, 0);
  job.tree.multipoles.at[QUADS_PER_MULTIPOLE * node] = floatBitsToUint(vec4(parent.anchor, parent.count));
  job.tree.multipoles.at[QUADS_PER_MULTIPOLE * node + 1] = floatBitsToUint(vec4(parent.centroid_offset, parent.radius));
  job.tree.multipoles.at[QUADS_PER_MULTIPOLE * node + 2] = quad_of(parent.squares, 0);
  job.tree.multipoles.at[QUADS_PER_MULTIPOLE * node + 3] = quad_of(parent.products, 0);
}

void main() {
  if (should_skip()) return;
  const uint i = invocation();
  const uint size = job.columns.count.at[0];
  if (STAGE == INDEX_CELL_KEYS && i < size) write_cell_key(i);
  if (STAGE == INDEX_STARTS && i <= job.grid.keys) write_start(i);
  if (STAGE == INDEX_BOUNDS && i < size) widen_bounds(i);
  if (STAGE == INDEX_HILBERT_KEYS && i < size) write_hilbert_key(i);
  if (STAGE == INDEX_GATHER) gather(i, size);
  if (STAGE == INDEX_NODES) build_node(i);
}
