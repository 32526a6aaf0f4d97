// Marks agents by id, for stream compaction. Must match `AgentSubset::selects`.
#version 460
#include "gpu/backend/shaders/kernel.glsl"
#include "gpu/backend/shaders/marks.glsl"

layout(binding = 0, scalar) uniform Job { MarkJob job; };

uint listed(uint k) { return job.listed.at[k]; }

void main() {
  const uint i = invocation();
  if (should_skip() || i >= job.columns.count.at[0]) return;
  const uint id = word_of(job.columns.quads[VELOCITIES].at[i]);
  const uint stride = job.strides.at[word_of(job.columns.quads[POSITIONS].at[i])];
  LOWER_BOUND(k, job.listed_count, listed, id)
  if ((k < job.listed_count && listed(k) == id) || (stride > 0 && id * 0x9E3779B9u <= NONE / stride)) {
    mark(job.marks, i, job.columns.ranks.at[i]);
  }
}
