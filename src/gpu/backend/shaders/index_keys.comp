// Gives each agent its sort key in a spatial index. The items are in id order, so that a stable sort
// breaks ties by id however the state is stored.
//
// A Hilbert index that resolves every clump takes 90 bits. A sample sort's first step brings that
// down to one word: which two sampled agents it lies between, and how far from the nearer.
#version 460
#include "gpu/backend/shaders/kernel.glsl"
#include "gpu/backend/shaders/grid.glsl"
#include "gpu/backend/shaders/hilbert.glsl"

layout(binding = 0, scalar) uniform Jobs { IndexJob jobs[MAX_JOBS]; };
#define job jobs[gl_WorkGroupID.y]
#define found job.member_sample.at[0]

/// These two are inverses modulo 2^32.
const uint SCRAMBLE = 0x9E3779B9u;
const uint UNSCRAMBLE = 0x144CBC89u;
/// It lies after every Hilbert index.
const uvec3 CURVE_END = uvec3(0, 0, 1u << HILBERT_BITS);

shared uint sorted_words[3][SPLITTERS];

bool is_member(uvec4 position) { return job.members.at[position.w] != 0; }
bool is_sorted_tree() { return job.is_sampled != 0 && found.members > MAX_UNSORTED; }

/// An order-preserving map from floats to integers above 0.
uvec3 to_ordered(vec3 v) { return floatBitsToUint(v) ^ (uvec3(floatBitsToInt(v) >> 31) | 1u << 31); }
vec3 from_ordered(uvec3 v) { return uintBitsToFloat(v ^ (uvec3(~ivec3(v) >> 31) | 1u << 31)); }

/// Widens the bounds, and competes for a place in the sample. No scrambled rank is 0.
void take_sample(uint i) {
  const uvec4 position = job.columns.quads[POSITIONS].at[i];
  if (!is_member(position)) return;
  const uint rank = job.columns.ranks.at[i];
  job.items.at[rank] = uvec2(0, i);
  const uint scrambled = (rank + 1) * SCRAMBLE;
  atomicMax(found.picks[scrambled >> (32 - SPLITTER_BITS)], scrambled);

  const uvec3 high = subgroupMax(to_ordered(vector_of(position)));
  const uvec3 negated_low = subgroupMax(to_ordered(-vector_of(position)));
  const uint members = subgroupAdd(1u);
  if (!subgroupElect()) return;
  for (int axis = 0; axis < 3; ++axis) {
    atomicMax(found.high[axis], high[axis]);
    atomicMax(found.negated_low[axis], negated_low[axis]);
  }
  atomicAdd(found.members, members);
}

uvec3 index_of(uvec4 position) {
  const vec3 low = -from_ordered(uvec3(found.negated_low[0], found.negated_low[1], found.negated_low[2]));
  const vec3 high = from_ordered(uvec3(found.high[0], found.high[1], found.high[2]));
  return hilbert_index(hilbert_cell(vector_of(position), low, high));
}

uvec3 load_sorted(uint k) { return uvec3(sorted_words[0][k], sorted_words[1][k], sorted_words[2][k]); }
void store_sorted(uint k, uvec3 index) {
  for (int part = 0; part < 3; ++part) sorted_words[part][k] = index[part];
}

/// Sorts the sample's Hilbert indices with a bitonic network, in one workgroup.
void find_splitters(uint lane) {
  for (uint k = lane; k < SPLITTERS; k += MAX_GROUP_SIZE) {
    const uint pick = found.picks[k];
    uvec3 index = k == 0 ? uvec3(0) : CURVE_END;
    if (k > 0 && pick != 0) {
      index = index_of(job.columns.quads[POSITIONS].at[value_of(job.items.at[pick * UNSCRAMBLE - 1])]);
    }
    store_sorted(k, index);
  }
  for (uint run = 2; run <= SPLITTERS; run *= 2) {
    for (uint gap = run / 2; gap > 0; gap /= 2) {
      barrier();
      for (uint pair = lane; pair < SPLITTERS / 2; pair += MAX_GROUP_SIZE) {
        const uint k = 2 * pair - (pair & (gap - 1));
        const uvec3 first = load_sorted(k);
        const uvec3 second = load_sorted(k + gap);
        if (is_before(second, first) != ((k & run) == 0)) continue;
        store_sorted(k, second);
        store_sorted(k + gap, first);
      }
    }
  }
  barrier();
  for (uint k = lane; k < SPLITTERS; k += MAX_GROUP_SIZE) job.splitters.at[k] = uvec4(load_sorted(k), 0);
  if (lane == 0) job.splitters.at[SPLITTERS] = uvec4(CURVE_END, 0);
}

uvec3 splitter(uint k) {
  const uvec4 quad = job.splitters.at[k];
  return quad.xyz;
}

/// Rounds a distance along the curve to 20 bits, as a float would. So a tight clump at either end
/// of an interval is still resolved.
uint rounded(float distance) {
  return distance == 0.0 ? 0 : (floatBitsToUint(distance) - floatBitsToUint(0.5)) >> 10;
}

uint tree_key(uvec4 position) {
  const uvec3 index = index_of(position);
  uint interval = 0;
  for (uint step = SPLITTERS / 2; step > 0; step /= 2) {
    if (!is_before(index, splitter(interval + step))) interval += step;
  }
  const float after = curve_distance(splitter(interval), index);
  const float before = curve_distance(index, splitter(interval + 1));
  const uint width = 1u << (TREE_KEY_BITS - SPLITTER_BITS);
  return interval * width + (after < before ? rounded(after) : width - 1 - rounded(before));
}

void write_key(uint i) {
  const uvec4 position = job.columns.quads[POSITIONS].at[i];
  uint key = 0;
  if (!is_member(position)) {
    key = job.non_member_key;
  } else if (job.is_tree == 0) {
    key = key_in_grid(job.grid, cell_in_grid(job.grid, vector_of(position), vec3(0.0)));
  } else if (is_sorted_tree()) {
    key = tree_key(position);
  }
  job.items.at[job.columns.ranks.at[i]] = uvec2(key, i);
}

void main() {
  if (should_skip()) return;
  const uint i = invocation();
  const uint size = job.columns.count.at[0];
  if (STAGE == KEYS_SAMPLE && i < size) take_sample(i);
  if (STAGE == KEYS_SPLITTERS && is_sorted_tree()) find_splitters(i);
  if (STAGE == KEYS_WRITE && i < size) write_key(i);
}
