// Copies the members of a spatial index in sorted order, and finds where a grid's cells start.
#version 460
#include "gpu/backend/shaders/kernel.glsl"
#include "gpu/backend/shaders/grid.glsl"

layout(binding = 0, scalar) uniform Jobs { IndexJob jobs[MAX_JOBS]; };
#define job jobs[gl_WorkGroupID.y]

uint key_of_item(uint i) { return key_of(job.items.at[i]); }

void write_start(uint key) {
  LOWER_BOUND(start, job.columns.count.at[0], key_of_item, key)
  job.grid.starts.at[key] = start;
}

bool is_member_at(uint i, uint size) { return i < size && key_of_item(i) < job.non_member_key; }

void gather(uint i) {
  const uint index = value_of(job.items.at[i]);
  const uvec4 position = job.columns.quads[POSITIONS].at[index];
  uvec3 heading = uvec3(0);
  if (has_quad(job.columns, HEADINGS)) heading = job.columns.quads[HEADINGS].at[index].xyz;
  const uint tag = tag_of_row(cell_in_grid(job.grid, vector_of(position), vec3(0.0)));
  job.sorted.positions.at[i] = uvec4(position.xyz, index);
  job.sorted.headings.at[i] = uvec4(heading, position.w | tag << 16);
}

void main() {
  if (should_skip()) return;
  const uint i = invocation();
  const uint size = job.columns.count.at[0];
  if (job.is_tree == 0 && i <= job.grid.keys) write_start(i);
  if (is_member_at(i, size)) {
    gather(i);
  } else if (i == 0 || is_member_at(i - 1, size)) {
    job.sorted.count.at[0] = i;
  }
}
