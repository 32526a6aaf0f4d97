// One digit of a stable radix sort. Each workgroup takes a tile of the items, first to count its
// digits and then to scatter them. It uses only shared memory, so subgroups may be of any size.
#version 460
#include "gpu/backend/shaders/kernel.glsl"

layout(binding = 0, scalar) uniform Job { SortJob job; };

/// Each invocation handles one digit.
const uint DIGITS = 1 << DIGIT_BITS;
const uint MASK_WORDS = GROUP / 32;
const uint BLOCK = 16;

shared uint places[DIGITS];
shared uint block_sums[DIGITS / BLOCK];
/// For each digit, a bit for each invocation whose item has it.
shared uint holders[MASK_WORDS][DIGITS];

uint digit_of(uvec2 item) { return (item.x >> job.shift) % DIGITS; }

void tally(uint own, uint begin, uint end) {
  places[own] = 0;
  barrier();
  for (uint i = begin + own; i < end; i += GROUP) atomicAdd(places[digit_of(job.from.at[i])], 1);
  barrier();
  job.tallies.at[gl_WorkGroupID.x * DIGITS + own] = places[own];
}

/// The output offset of the tile's first item with this digit. Tiles are few, so each computes the
/// prefix sum of the histograms itself, which saves a dispatch.
uint first_place(uint digit) {
  uint total = 0;
  uint place = 0;
  for (uint tile = 0; tile < job.tiles; ++tile) {
    if (tile == gl_WorkGroupID.x) place = total;
    total += job.tallies.at[tile * DIGITS + digit];
  }
  places[digit] = total;
  barrier();
  for (uint k = digit / BLOCK * BLOCK; k < digit; ++k) {
    place += places[k];
    total += places[k];
  }
  if (digit % BLOCK == BLOCK - 1) block_sums[digit / BLOCK] = total;
  barrier();
  for (uint k = 0; k < digit / BLOCK; ++k) place += block_sums[k];
  return place;
}

void scatter(uint own, uint begin, uint end) {
  uint next_place = first_place(own);
  for (uint first = begin; first < end; first += GROUP) {
    places[own] = next_place;
    for (uint k = 0; k < MASK_WORDS; ++k) holders[k][own] = 0;
    barrier();

    const bool has_item = first + own < end;
    const uvec2 item = job.from.at[has_item ? first + own : first];
    const uint digit = digit_of(item);
    if (has_item) atomicOr(holders[own / 32][digit], 1u << (own % 32));
    barrier();

    uint place = places[digit] + bitCount(holders[own / 32][digit] & ((1u << (own % 32)) - 1));
    for (uint k = 0; k < own / 32; ++k) place += bitCount(holders[k][digit]);
    if (has_item) job.to.at[place] = item;
    for (uint k = 0; k < MASK_WORDS; ++k) next_place += bitCount(holders[k][own]);
    barrier();
  }
}

void main() {
  if (is_idle()) return;
  const uint begin = gl_WorkGroupID.x * job.tile_size;
  const uint end = min(begin + job.tile_size, job.count.at[0]);
  if (STAGE == SORT_TALLY) tally(gl_LocalInvocationID.x, begin, end);
  if (STAGE == SORT_SCATTER) scatter(gl_LocalInvocationID.x, begin, end);
}
