// Copies agents from one state to another.
#version 460
#include "gpu/backend/shaders/kernel.glsl"
#include "gpu/backend/shaders/marks.glsl"

layout(binding = 0, scalar) uniform Job { CopyJob job; };

void copy(uint from, uint to, uint rank) {
  for (int q = 0; q < MAX_QUADS; ++q) {
    if (has_quad(job.to, q)) job.to.quads[q].at[to] = job.from.quads[q].at[from];
  }
  job.to.ranks.at[to] = rank;
}

/// How many of some agents are copied, if this many of them are marked.
uint copied(uint agents, uint marked) { return STAGE == COPY_MARKED ? marked : agents - marked; }

void main() {
  if (should_skip()) return;
  const uint i = invocation();
  const uint size = job.from.count.at[0];
  if (STAGE == COPY_APPENDED) {
    if (i < size) copy(i, job.to.count.at[0] + i, job.to.count.at[0] + i);
  } else if (STAGE == COPY_COUNT) {
    if (i == 0) job.to.count.at[0] += size;
  } else if (STAGE == COPY_IN_ID_ORDER) {
    if (i == 0) job.to.count.at[0] = size;
    if (i < size) copy(i, job.from.ranks.at[i], job.from.ranks.at[i]);
  } else {
    if (i == 0) job.to.count.at[0] = copied(size, size_of(job.marks.by_index));
    if (i >= size || contains(job.marks.by_index, i) != (STAGE == COPY_MARKED)) return;
    const uint rank = job.from.ranks.at[i];
    copy(i, copied(i, count_below(job.marks.by_index, i)), copied(rank, count_below(job.marks.by_rank, rank)));
  }
}
