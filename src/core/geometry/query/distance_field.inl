// Queries on a mesh's distance field, which decides most paths without traversing the BVH.

/// The result of a cheap, conservative test of a path. If neither flag is set, it is free.
struct QuickTest {
  mask is_blocked;
  mask is_uncertain;
};

QuickTest unblocked() {
  QuickTest test;
  test.is_blocked = false_mask();
  test.is_uncertain = false_mask();
  return test;
}

struct FieldSample {
  real distance;  // no surface is nearer than this, in the mesh's own units
  vec3 center;    // of the cell
  bits cell;
};

real byte_of(bits cell, int index) { return to_real((cell >> (8 * index)) & bits(255U)); }

FieldSample sample_field(int k, vec3 p, mask live) {
  const real size = world.colliders.at[k].mesh.cell_size;
  const vec3 low = vec3(world.colliders.at[k].mesh.field_low);
  const vec3 cells = vec3(world.colliders.at[k].mesh.field_cells);
  const vec3 within_field = min(max((1.0 / size) * (p - low), vec3(0.0)), cells - vec3(1.0));
  const vec3 at = vec3(floor(within_field.x), floor(within_field.y), floor(within_field.z));
  const real index = fma(fma(at.z, cells.y, at.y), cells.x, at.x);

  FieldSample field_sample;
  field_sample.cell = fetch(world.colliders.at[k].mesh.cells.at, to_bits(zero_unless(live, index)));
  field_sample.center = add_scaled(low, size, at + vec3(0.5));
  const real root = FIELD_ROOT_STEP * byte_of(field_sample.cell, 0);
  // The thousandth of a cell covers the rounding of its center.
  field_sample.distance = size * fma(root, root, -1e-3) - length(p - field_sample.center);
  return field_sample;
}

/// Whether the sphere certainly hits the cell's witness: the surface point that it stores.
mask hits_witness(int k, FieldSample field_sample, Path path) {
  const vec3 bytes = vec3(byte_of(field_sample.cell, 1), byte_of(field_sample.cell, 2),
                          byte_of(field_sample.cell, 3));
  const vec3 scale = vec3(world.colliders.at[k].scale);
  const real step = FIELD_OFFSET_STEP * world.colliders.at[k].mesh.cell_size;
  const vec3 offset =
      scale * add_scaled(field_sample.center, step, bytes - vec3(128.0)) - path.from;
  const vec3 move = path.to - path.from;
  const real time = closest_on_segment(move, offset);
  const real safe_radius = path.radius - step * max_component(scale);
  return bytes.x > 0.0 && time > 0.0 && length(add_scaled(offset, -time, move)) < safe_radius;
}

/// The field's lower bound in meters, minus the sphere's radius and margin.
real free_length(int k, FieldSample field_sample, Path path) {
  return min_component(vec3(world.colliders.at[k].scale)) * field_sample.distance -
         fma(path.margin, 3.0, path.radius);
}

/// Whether the whole of a short path is clear, by one look-up.
mask is_far_from_mesh(int k, Path path, mask live) {
  const vec3 middle = vec3(world.colliders.at[k].inverse_scale) * point_on(path, 0.5);
  return free_length(k, sample_field(k, middle, live), path) > 0.5 * length(path.to - path.from);
}

/// Sphere-traces a long path. Where the distance bound is too small to help, it continues one cell
/// at a time, looking for a witness point that blocks the path.
QuickTest quick_test_mesh(int k, Path path, mask live) {
  const vec3 scale = vec3(world.colliders.at[k].scale);
  const Interval inside =
      intersect_node(world.colliders.at[k].mesh.nodes.at[0], slabs_of(path, scale), 1.0);
  const real per_meter = reciprocal(length(path.to - path.from));
  const real cell = min_component(scale) * world.colliders.at[k].mesh.cell_size;

  QuickTest test = unblocked();
  live = live && is_nonempty(inside);
  real time = zero_unless(live, inside.enter);
  for (int steps = 0; steps < 96 && any(live); ++steps) {
    const FieldSample field_sample =
        sample_field(k, vec3(world.colliders.at[k].inverse_scale) * point_on(path, time), live);
    const real advance = free_length(k, field_sample, path);
    const mask is_close = live && advance < 0.25 * cell;
    test.is_uncertain = test.is_uncertain || is_close;
    if (any(is_close)) {
      test.is_blocked = test.is_blocked || (is_close && hits_witness(k, field_sample, path));
    }
    time = fma(select(test.is_uncertain, max(advance, cell), advance), per_meter, time);
    live = live && !test.is_blocked && time < inside.leave;
    time = zero_unless(live, time);
  }
  test.is_uncertain = test.is_uncertain || live;
  return test;
}
