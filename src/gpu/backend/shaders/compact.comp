// Selects agents by id for stream compaction. Must match `AgentSubset::selects`.
#version 460
#include "gpu/backend/shaders/kernel.glsl"

layout(binding = 0, scalar) uniform Job { CompactJob job; };

uint listed(uint k) { return job.listed.at[k]; }

void main() {
  const uint i = invocation();
  if (should_skip() || i >= job.columns.count.at[0]) return;
  const uint id = word_of(job.columns.quads[VELOCITIES].at[i]);
  bool is_kept = id * 0x9E3779B9u <= NONE / job.strides.at[word_of(job.columns.quads[POSITIONS].at[i])];
  LOWER_BOUND(k, job.listed_count, listed, id)
  if (k < job.listed_count && listed(k) == id) is_kept = job.includes_listed != 0;
  job.items.at[i] = uvec2(is_kept ? 0 : 1, i);
}
