// A stable radix sort. For each digit, each workgroup takes a tile of the items, first to count its
// digits and then to scatter them. It uses only shared memory, so subgroups may be of any size.
#version 460
#define MEMORY_QUALIFIER coherent
#include "gpu/backend/shaders/kernel.glsl"

layout(binding = 0, scalar) uniform Jobs { SortJob jobs[MAX_JOBS]; };
#define job jobs[gl_WorkGroupID.y]

/// Each invocation handles one digit.
const uint DIGITS = 1 << DIGIT_BITS;
const uint MASK_WORDS = MAX_GROUP_SIZE / 32;
const uint BLOCK = 16;

shared uint offsets[DIGITS];
shared uint block_sums[DIGITS / BLOCK];
/// For each digit, a bit for each invocation whose item has it.
shared uint digit_masks[MASK_WORDS][DIGITS];

/// One digit's pass over one tile.
struct Pass {
  Items from;
  Items to;
  uint shift;
  uint begin;
  uint end;
};

uint digit_of(Pass pass, uvec2 item) { return (item.x >> pass.shift) % DIGITS; }
uint parents_of(uint nodes) { return (nodes + HISTOGRAM_FAN_OUT - 1) / HISTOGRAM_FAN_OUT; }

/// Returns how many of the tile's items have the invocation's digit.
uint count_digits(Pass pass, uint lane) {
  offsets[lane] = 0;
  barrier();
  for (uint i = pass.begin + lane; i < pass.end; i += MAX_GROUP_SIZE) {
    atomicAdd(offsets[digit_of(pass, pass.from.at[i])], 1);
  }
  barrier();
  return offsets[lane];
}

/// Stores a tile's count, and adds it to each of its ancestors in the tree of histograms.
void publish_count(uint tile, uint digit, uint count) {
  job.histograms.at[tile * DIGITS + digit] = count;
  uint first = 0;
  for (uint nodes = job.tiles; nodes > 1 && count > 0; first += nodes) {
    nodes = parents_of(nodes);
    tile /= HISTOGRAM_FAN_OUT;
    atomicAdd(job.sums.at[(first + tile) * DIGITS + digit], count);
  }
}

/// Returns how many items with this digit lie in earlier tiles, and how many in all.
uvec2 read_counts(uint tile, uint digit) {
  uint earlier = 0;
  Words level = job.histograms;
  uint first = 0;
  uint next_first = 0;
  for (uint nodes = job.tiles; nodes > 1; tile /= HISTOGRAM_FAN_OUT) {
    for (uint sibling = tile - tile % HISTOGRAM_FAN_OUT; sibling < tile; ++sibling) {
      earlier += level.at[(first + sibling) * DIGITS + digit];
    }
    nodes = parents_of(nodes);
    level = job.sums;
    first = next_first;
    next_first += nodes;
  }
  return uvec2(earlier, level.at[first * DIGITS + digit]);
}

/// The output offset of the tile's first item with this digit, from the two counts.
uint first_offset(uint digit, uvec2 counts) {
  uint offset = counts.x;
  uint total = counts.y;
  offsets[digit] = total;
  barrier();
  for (uint k = digit / BLOCK * BLOCK; k < digit; ++k) {
    offset += offsets[k];
    total += offsets[k];
  }
  if (digit % BLOCK == BLOCK - 1) block_sums[digit / BLOCK] = total;
  barrier();
  for (uint k = 0; k < digit / BLOCK; ++k) offset += block_sums[k];
  return offset;
}

void scatter(Pass pass, uint lane, uint next_offset) {
  for (uint first = pass.begin; first < pass.end; first += MAX_GROUP_SIZE) {
    offsets[lane] = next_offset;
    for (uint k = 0; k < MASK_WORDS; ++k) digit_masks[k][lane] = 0;
    barrier();

    const bool has_item = first + lane < pass.end;
    const uvec2 item = pass.from.at[has_item ? first + lane : first];
    const uint digit = digit_of(pass, item);
    if (has_item) atomicOr(digit_masks[lane / 32][digit], 1u << (lane % 32));
    barrier();

    uint offset = offsets[digit] + bitCount(digit_masks[lane / 32][digit] & ((1u << (lane % 32)) - 1));
    for (uint k = 0; k < lane / 32; ++k) offset += bitCount(digit_masks[k][digit]);
    if (has_item) pass.to.at[offset] = item;
    for (uint k = 0; k < MASK_WORDS; ++k) next_offset += bitCount(digit_masks[k][lane]);
    barrier();
  }
}

void main() {
  const uint tile = invocation() / MAX_GROUP_SIZE;
  const uint lane = gl_LocalInvocationID.x;
  if (should_skip() || tile >= job.tiles) return;
  const uint begin = tile * job.tile_size;
  Pass pass = Pass(job.from, job.to, job.shift, begin, min(begin + job.tile_size, job.count.at[0]));
  if (STAGE == SORT_HISTOGRAM) publish_count(tile, lane, count_digits(pass, lane));
  if (STAGE == SORT_SCATTER) scatter(pass, lane, first_offset(lane, read_counts(tile, lane)));
  // A single tile waits for no other, so it takes all its digits in one dispatch.
  while (STAGE == SORT_ONE_TILE && pass.shift < job.end_bit) {
    scatter(pass, lane, first_offset(lane, uvec2(0, count_digits(pass, lane))));
    memoryBarrierBuffer();
    barrier();
    pass = Pass(pass.to, pass.from, pass.shift + DIGIT_BITS, pass.begin, pass.end);
  }
}
