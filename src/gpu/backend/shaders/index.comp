// The stages that build a spatial index, except the sort.
#version 460
#include "gpu/backend/shaders/kernel.glsl"
#include "gpu/backend/shaders/grid.glsl"
#include "gpu/backend/shaders/tree.glsl"

layout(binding = 0, scalar) uniform Job { IndexJob job; };

bool is_member(uvec4 position) { return job.members.at[position.w] != 0; }

void write_cell_key(uint i) {
  const uvec4 position = job.columns.positions.at[i];
  const uint key = key_in_grid(job.grid, cell_in_grid(job.grid, vector_of(position), vec3(0.0)));
  job.items.at[i] = uvec2(is_member(position) ? key : job.outsider, i);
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
  const uvec4 position = job.columns.positions.at[i];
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
uint curve_word(uvec3 x, uint word_number) {
  for (uint bit = 1u << (CURVE_BITS - 1); bit > 1; bit >>= 1) {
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
  x = (x ^ parity) >> (word_number * CURVE_BITS / DIMENSIONS);

  uint result = 0;
  for (uint bit = CURVE_BITS / DIMENSIONS; bit-- > 0;) {
    for (int axis = 0; axis < DIMENSIONS; ++axis) result = 2 * result + ((x[axis] >> bit) & 1);
  }
  return result;
}

/// Measures from the point of the bounds nearest the origin. From the corner, one distant outlier
/// would round away the order of the rest.
uvec3 cell_on_curve(vec3 position) {
  const vec3 low = -corner(3);
  const vec3 high = corner(0);
  const vec3 size = high - low;
  const float scale = float(1 << CURVE_BITS) / max(max(size.x, size.y), max(size.z, 1e-20));
  const vec3 origin = clamp(vec3(0.0), low, high);
  const ivec3 cell = ivec3(scale * (position - origin)) + ivec3(scale * (origin - low));
  return uvec3(clamp(cell, 0, (1 << CURVE_BITS) - 1));
}

/// The items are sorted by each word in turn, least significant first.
void write_curve_key(uint i) {
  const uint place = job.level == 0 ? i : place_of(job.items.at[i]);
  const uvec4 position = job.columns.positions.at[place];
  uint key = is_member(position) ? 0 : job.outsider;
  if (key == 0 && job.bounds.at[6] > FEW_AGENTS) {
    key = curve_word(cell_on_curve(vector_of(position)), job.level);
  }
  job.items.at[i] = uvec2(key, place);
}

void gather(uint i, uint size) {
  count_items_below(job.outsider, job.items, size, i, job.index.count);
  if (i >= size || key_of(job.items.at[i]) >= job.outsider) return;
  const uint place = place_of(job.items.at[i]);
  const uvec4 position = job.columns.positions.at[place];
  uvec3 heading = uvec3(0);
  if ((job.columns.present & HAS_HEADINGS) != 0) heading = job.columns.headings.at[place].xyz;
  const uint tag = tag_of_row(cell_in_grid(job.grid, vector_of(position), vec3(0.0)));
  job.index.positions.at[i] = uvec4(position.xyz, place);
  job.index.headings.at[i] = uvec4(heading, position.w | tag << 16);
}

/// `child` is an agent of a leaf, or the first leaf of a child node.
Lump lump_of_part(uint top, uint part) {
  if (job.level > 0) return lump_of_node(job.tree, place_of_node(top, job.level - 1, part));
  return Lump(vector_of(job.index.positions.at[part]), vec3(0.0), 1.0, 0.0, vec3(0.0), vec3(0.0));
}

void build_node(uint number) {
  const uint agents = job.index.count.at[0];
  const uint leaves = leaves_for(agents);
  const uint top = top_level_for(leaves);
  if (job.level > top || number >= leaves_under(top - job.level)) return;
  const uint leaf = number * leaves_under(job.level);
  if (leaf >= leaves) return;

  const bool is_leaf = job.level == 0;
  const uint stride = is_leaf ? 1 : leaves_under(job.level - 1);
  const uint begin = is_leaf ? leaf * LEAF_SIZE : leaf;
  const uint end = is_leaf ? min(begin + LEAF_SIZE, agents) : min(begin + 4 * stride, leaves);

  Lump whole = Lump(lump_of_part(top, begin).anchor, vec3(0.0), 0.0, 0.0, vec3(0.0), vec3(0.0));
  Bounds box = Bounds(whole.anchor, whole.anchor);
  for (uint k = begin; k < end; k += stride) {
    const Lump part = lump_of_part(top, k);
    Bounds own = Bounds(part.anchor, part.anchor);
    if (!is_leaf) own = bounds_of_node(job.tree, place_of_node(top, job.level - 1, k));
    box = Bounds(min(box.low, own.low), max(box.high, own.high));
    whole.rest += part.count * to_centroid(part, whole.anchor);
    whole.count += part.count;
  }
  whole.rest /= whole.count;
  for (uint k = begin; k < end; k += stride) {
    const Lump part = lump_of_part(top, k);
    const vec3 r = to_centroid(part, whole.anchor) - whole.rest;
    whole.radius = max(whole.radius, length(r) + part.radius);
    whole.squares += part.squares + part.count * r * r;
    whole.products += part.products + part.count * r * r.yzx;
  }
  const vec3 to_corner = max(to_centroid(whole, box.low), -to_centroid(whole, box.high));
  whole.radius = min(whole.radius, length(to_corner));

  const uint node = place_of_node(top, job.level, leaf);
  job.tree.boxes.at[QUADS_PER_BOX * node] = quad_of(box.low, 0);
  job.tree.boxes.at[QUADS_PER_BOX * node + 1] = quad_of(box.high, 0);
  job.tree.lumps.at[QUADS_PER_LUMP * node] = floatBitsToUint(vec4(whole.anchor, whole.count));
  job.tree.lumps.at[QUADS_PER_LUMP * node + 1] = floatBitsToUint(vec4(whole.rest, whole.radius));
  job.tree.lumps.at[QUADS_PER_LUMP * node + 2] = quad_of(whole.squares, 0);
  job.tree.lumps.at[QUADS_PER_LUMP * node + 3] = quad_of(whole.products, 0);
}

void main() {
  if (is_idle()) return;
  const uint i = invocation();
  const uint size = job.columns.count.at[0];
  if (STAGE == INDEX_CELL_KEYS && i < size) write_cell_key(i);
  if (STAGE == INDEX_STARTS && i <= job.grid.keys) write_start(i);
  if (STAGE == INDEX_BOUNDS && i < size) widen_bounds(i);
  if (STAGE == INDEX_CURVE_KEYS && i < size) write_curve_key(i);
  if (STAGE == INDEX_GATHER) gather(i, size);
  if (STAGE == INDEX_NODES) build_node(i);
}
