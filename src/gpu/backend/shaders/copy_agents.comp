// Copies agents from one state to another.
#version 460
#include "gpu/backend/shaders/kernel.glsl"

layout(binding = 0, scalar) uniform Job { CopyJob job; };

void copy(uint from, uint to) {
  job.to.positions.at[to] = job.from.positions.at[from];
  job.to.velocities.at[to] = job.from.velocities.at[from];
  if ((job.to.present & HAS_HEADINGS) != 0) job.to.headings.at[to] = job.from.headings.at[from];
  if ((job.to.present & HAS_SMOOTHED) != 0) job.to.smoothed.at[to] = job.from.smoothed.at[from];
  if ((job.to.present & HAS_POSES) != 0) {
    job.to.orientations.at[to] = job.from.orientations.at[from];
    job.to.animation.at[to] = job.from.animation.at[from];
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
