// One digit of a stable radix sort. Each workgroup takes a tile of the items, first to count its
// digits and then to scatter them. It uses only shared memory, so subgroups may be of any size.
#version 460
#include "gpu/backend/shaders/kernel.glsl"

layout(binding = 0, scalar) uniform Job { SortJob job; };

/// Each invocation handles one digit.
const uint DIGITS = 1 << DIGIT_BITS;
const uint MASK_WORDS = MAX_GROUP_SIZE / 32;
const uint BLOCK = 16;

shared uint offsets[DIGITS];
shared uint block_sums[DIGITS / BLOCK];
/// For each digit, a bit for each invocation whose item has it.
shared uint digit_masks[MASK_WORDS][DIGITS];

uint digit_of(uvec2 item) { return (item.x >> job.shift) % DIGITS; }

void count_digits(uint lane, uint begin, uint end) {
  offsets[lane] = 0;
  barrier();
  for (uint i = begin + lane; i < end; i += MAX_GROUP_SIZE) atomicAdd(offsets[digit_of(job.from.at[i])], 1);
  barrier();
  job.histograms.at[gl_WorkGroupID.x * DIGITS + lane] = offsets[lane];
}

/// The output offset of the tile's first item with this digit. Tiles are few, so each computes the
/// prefix sum of the histograms itself, which saves a dispatch.
uint first_offset(uint digit) {
  uint total = 0;
  uint offset = 0;
  for (uint tile = 0; tile < job.tiles; ++tile) {
    if (tile == gl_WorkGroupID.x) offset = total;
    total += job.histograms.at[tile * DIGITS + digit];
  }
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

void scatter(uint lane, uint begin, uint end) {
  uint next_offset = first_offset(lane);
  for (uint first = begin; first < end; first += MAX_GROUP_SIZE) {
    offsets[lane] = next_offset;
    for (uint k = 0; k < MASK_WORDS; ++k) digit_masks[k][lane] = 0;
    barrier();

    const bool has_item = first + lane < end;
    const uvec2 item = job.from.at[has_item ? first + lane : first];
    const uint digit = digit_of(item);
    if (has_item) atomicOr(digit_masks[lane / 32][digit], 1u << (lane % 32));
    barrier();

    uint offset = offsets[digit] + bitCount(digit_masks[lane / 32][digit] & ((1u << (lane % 32)) - 1));
    for (uint k = 0; k < lane / 32; ++k) offset += bitCount(digit_masks[k][digit]);
    if (has_item) job.to.at[offset] = item;
    for (uint k = 0; k < MASK_WORDS; ++k) next_offset += bitCount(digit_masks[k][lane]);
    barrier();
  }
}

void main() {
  if (should_skip()) return;
  const uint begin = gl_WorkGroupID.x * job.tile_size;
  const uint end = min(begin + job.tile_size, job.count.at[0]);
  if (STAGE == SORT_HISTOGRAM) count_digits(gl_LocalInvocationID.x, begin, end);
  if (STAGE == SORT_SCATTER) scatter(gl_LocalInvocationID.x, begin, end);
}
