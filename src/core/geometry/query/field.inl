// Queries on a mesh's distance field, which decides most paths without traversing the BVH.

/// The result of a cheap, conservative test of a path. If neither flag is set, it is free.
struct Verdict {
  mask is_blocked;
  mask is_unsure;
};

Verdict no_objection() {
  Verdict verdict;
  verdict.is_blocked = never();
  verdict.is_unsure = never();
  return verdict;
}

struct Reading {
  real distance;  // no surface is nearer than this, in the mesh's own units
  vec3 center;    // of the cell
  bits cell;
};

real byte_of(bits cell, int place) { return to_real((cell >> (8 * place)) & bits(255U)); }

Reading read_field(int k, vec3 p, mask live) {
  const real size = set.solids.at[k].mesh.cell_size;
  const vec3 low = vec3(set.solids.at[k].mesh.field_low);
  const vec3 cells = vec3(set.solids.at[k].mesh.field_cells);
  const vec3 within_field = min(max((1.0 / size) * (p - low), vec3(0.0)), cells - vec3(1.0));
  const vec3 at = vec3(floor(within_field.x), floor(within_field.y), floor(within_field.z));
  const real index = fma(fma(at.z, cells.y, at.y), cells.x, at.x);

  Reading reading;
  reading.cell = fetch(set.solids.at[k].mesh.cells.at, to_bits(keep(live, index)));
  reading.center = add_scaled(low, size, at + vec3(0.5));
  const real root = FIELD_ROOT_STEP * byte_of(reading.cell, 0);
  reading.distance = size * root * root - length(p - reading.center);
  return reading;
}

/// Whether the sphere certainly hits the cell's witness: the surface point that it stores.
mask meets_witness(int k, Reading reading, Path path) {
  const vec3 bytes =
      vec3(byte_of(reading.cell, 1), byte_of(reading.cell, 2), byte_of(reading.cell, 3));
  const vec3 scale = vec3(set.solids.at[k].scale);
  const real step = FIELD_WAY_STEP * set.solids.at[k].mesh.cell_size;
  const vec3 way = scale * add_scaled(reading.center, step, bytes - vec3(128.0)) - path.from;
  const vec3 move = path.to - path.from;
  const real time = nearest_along(move, way);
  const real sure = path.radius - step * greatest_part(scale);
  return bytes.x > 0.0 && time > 0.0 && length(add_scaled(way, -time, move)) < sure;
}

/// The field's lower bound in meters, minus the sphere's radius and margin.
real free_length(int k, Reading reading, Path path) {
  return least_part(vec3(set.solids.at[k].scale)) * reading.distance -
         fma(path.skin, 3.0, path.radius);
}

/// Whether the whole of a short path is clear, by one look-up.
mask is_far_from_mesh(int k, Path path, mask live) {
  const vec3 middle = vec3(set.solids.at[k].inverse_scale) * point_on(path, 0.5);
  return free_length(k, read_field(k, middle, live), path) > 0.5 * length(path.to - path.from);
}

/// Sphere-traces a long path. Where the distance bound is too small to help, it continues one cell
/// at a time, looking for a witness point that blocks the path.
Verdict glance_at_mesh(int k, Path path, mask live) {
  const vec3 scale = vec3(set.solids.at[k].scale);
  const Interval inside = within(set.solids.at[k].mesh.nodes.at[0], slabs_of(path, scale), 1.0);
  const real per_meter = reciprocal(length(path.to - path.from));
  const real cell = least_part(scale) * set.solids.at[k].mesh.cell_size;

  Verdict verdict = no_objection();
  live = live && is_met(inside);
  real time = keep(live, inside.enter);
  for (int strides = 0; strides < 96 && any(live); ++strides) {
    const Reading reading =
        read_field(k, vec3(set.solids.at[k].inverse_scale) * point_on(path, time), live);
    const real stride = free_length(k, reading, path);
    const mask is_close = live && stride < 0.25 * cell;
    verdict.is_unsure = verdict.is_unsure || is_close;
    if (set.solids.at[k].is_one_sided == 0 && any(is_close)) {
      verdict.is_blocked = verdict.is_blocked || (is_close && meets_witness(k, reading, path));
    }
    time = fma(select(verdict.is_unsure, max(stride, cell), stride), per_meter, time);
    live = live && !verdict.is_blocked && time < inside.leave;
    time = keep(live, time);
  }
  verdict.is_unsure = verdict.is_unsure || live;
  return verdict;
}
