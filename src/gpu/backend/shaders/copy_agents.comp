// Copies agents from one state to another.
#version 460
#include "gpu/backend/shaders/kernel.glsl"

layout(binding = 0, scalar) uniform Job { CopyJob job; };

void copy(uint from, uint to) {
  for (int q = 0; q < MAX_QUADS; ++q) {
    if (has_quad(job.to, q)) job.to.quads[q].at[to] = job.from.quads[q].at[from];
  }
}

void main() {
  if (should_skip()) return;
  const uint i = invocation();
  const uint size = job.from.count.at[0];
  if (STAGE == COPY_KEPT) {
    count_items_below(1, job.items, size, i, job.to.count);
    if (i < size && key_of(job.items.at[i]) == 0) copy(value_of(job.items.at[i]), i);
  }
  if (STAGE == COPY_APPENDED && i < size) copy(i, job.to.count.at[0] + i);
  if (STAGE == COPY_COUNT && i == 0) job.to.count.at[0] += size;
}
