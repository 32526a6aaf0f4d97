// Sums over an actor's neighbors, in a grid or among the k nearest. First define `Sums`, `Constants`,
// `law_constants`, `no_neighbors`, `add_candidate` and `finish_actor`.

#include "gpu/backend/shaders/grid.glsl"
#include "gpu/backend/shaders/knn_search.glsl"

/// Whether the world is too narrow on some axis to search its periodic images separately.
layout(constant_id = 3) const bool WRAPS_OFFSETS = false;

POINTER_TO(SumsList, Sums, 4);

void run_knn(uint index, Agent self, Constants rule) {
  const uint row = species_at(index) * job.species_count;
  Sums sums = no_neighbors();
  for (uint rank = 0; rank < job.knn_count; ++rank) {
    const uint slot = value_of(HEAP(rank));
    if (slot == NONE) continue;
    const uvec4 entry = job.others.positions.at[slot];
    const vec3 offset = minimum_image(vector_of(entry) - self.position);
    sums = add_candidate(sums, self, offset, entry, job.others.headings.at[slot], row, rule);
  }
  finish_actor(index, sums, self, rule);
}

/// The first and the last cell of a row that the search sphere reaches. They may lie in periodic images.
ivec2 cells_in_reach(vec3 position, ivec2 row) {
  const vec2 gap = gap_to_row(job.grid, position, row) / job.range;
  const vec3 reach = vec3(job.range * sqrt(clamp(1.0001 - dot(gap, gap), 0.0, 1.0)), 0.0, 0.0);
  return ivec2(cell_in_grid(job.grid, position - reach, job.grid.period).x,
               cell_in_grid(job.grid, position + reach, job.grid.period).x);
}

/// Each row of cells in range is one contiguous run of the index, unless a periodic boundary or the
/// last key splits it. Each round handles one slice of the concatenated runs.
void run_grid(uint index, Agent self, Constants rule) {
  const uint row = species_at(index) * job.species_count;
  const ivec3 period = ivec3(job.grid.period);
  const ivec3 first = cell_in_grid(job.grid, self.position - job.range, job.grid.period);
  ivec3 last = cell_in_grid(job.grid, self.position + job.range, job.grid.period);
  const uint done = dispatch.round * WORK_PER_ROUND;

  Sums sums = no_neighbors();
  if (dispatch.round > 0) sums = SumsList(job.carry).at[gl_GlobalInvocationID.x];
  bool coincident = false;
  uint candidates = 0;
  bool starts_row = true;
  for (ivec3 at = first; at.z <= last.z;) {
    if (starts_row) {
      const ivec2 reached = cells_in_reach(self.position, at.yz);
      at.x = reached.x;
      last.x = reached.y;
    }
    const ivec3 image = ivec3(greaterThanEqual(at, period)) - ivec3(lessThan(at, ivec3(0)));
    const ivec3 cell = at - image * period;
    const uint key = key_in_grid(job.grid, cell);
    const int cells = min(min(last.x - at.x, int(job.grid.highest.x) - cell.x) + 1,
                          int(job.grid.keys - key));
    const uint start = job.grid.starts.at[key];
    const uint size = job.grid.starts.at[key + cells] - start;
    const uint begin = start + min(done - min(done, candidates), size);
    const uint end = start + min(done + WORK_PER_ROUND - min(done + WORK_PER_ROUND, candidates), size);

    const vec3 from = self.position - vec3(image) * job.grid.side;
    const uint tag = tag_of_row(cell);
    for (uint slot = begin; slot < end; ++slot) {
      const uvec4 entry = job.others.positions.at[slot];
      vec3 offset = in_world(vector_of(entry) - from);
      if (WRAPS_OFFSETS) offset = minimum_image(offset);
      if (dot(offset, offset) > job.radius_squared || entry.w == index) continue;
      const uvec4 heading = job.others.headings.at[slot];
      if (heading.w >> 16 != tag) continue;
      coincident = coincident || vector_of(entry) == self.position;
      sums = add_candidate(sums, self, offset, entry, heading, row, rule);
    }

    candidates += size;
    at.x += cells;
    starts_row = at.x > last.x;
    if (starts_row) ++at.y;
    if (at.y > last.y) at.yz = ivec2(first.y, at.z + 1);
  }

  if (dispatch.round == 0) count_pairs(candidates);
  if (coincident) flag_actor(index, FLAG_COINCIDENT);
  if (candidates > done + WORK_PER_ROUND) {
    if (has_next_round()) SumsList(job.carry).at[gl_GlobalInvocationID.x] = sums;
    request_next_round((candidates - 1) / WORK_PER_ROUND + 1);
  } else if (candidates > done || dispatch.round == 0) {
    finish_actor(index, sums, self, rule);
  }
}

void run_actor(uint index, Agent self) {
  if (STAGE == LAW_UNARY) finish_actor(index, no_neighbors(), self, law_constants());
  if (STAGE == LAW_GRID) run_grid(index, self, law_constants());
  if (STAGE == LAW_KNN && search_knn(index, self)) run_knn(index, self, law_constants());
}
