// The cells of a `Grid`.

/// Monotonic along each axis, and identical in every kernel thanks to `precise`, which is all that
/// an exact search requires. The result may lie up to `beyond` cells outside the grid.
ivec3 cell_in_grid(Grid grid, vec3 position, vec3 beyond) {
  precise vec3 cells = (position - grid.origin) * grid.cells_per_meter;
  return ivec3(in_world(clamp(floor(cells), grid.lowest - beyond, grid.highest + beyond)));
}

/// A lower bound on the distances, along y and z, from a position to the agents of a row.
vec2 gap_to_row(Grid grid, vec3 position, ivec2 row) {
  const vec2 cells = clamp((position - grid.origin) * grid.cells_per_meter, grid.lowest, grid.highest + 1.0).yz;
  const vec2 rounding = 1e-6 * (abs(cells) + grid.period.yz + 1.0);
  const vec2 gap = max(vec2(row) - cells, cells - vec2(row + 1)) - rounding;
  return max(gap, 0.0) / max(grid.cells_per_meter.yz, 1e-30);
}

uint key_in_grid(Grid grid, ivec3 cell) {
  const uvec3 bits_of = uvec3(cell);
  return (bits_of.x + bits_of.y * grid.y_stride + bits_of.z * grid.z_stride) & grid.key_mask;
}

uint tag_of_row(ivec3 cell) { return uint(cell.y & 255) | uint(cell.z & 255) << 8; }
