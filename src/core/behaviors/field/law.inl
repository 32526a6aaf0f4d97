// Wind or current from a grid, interpolated trilinearly. `points` holds the vector at the center of
// each cell, with x running fastest.

const int VARIANTS = 1;

/// Maps a vector v to v.x·x + v.y·y + v.z·z.
struct Basis {
  vec3 x;
  vec3 y;
  vec3 z;
};

struct Constants {
  vec3 center;
  Period period;
  Basis to_cells;  // from an offset in the world
  Basis to_world;  // for the grid's vectors, with the strength
  vec3 cells;      // along each axis
  real tiles;      // these two are 1 or 0
  real extends;
  real response;  // in 1/s; 0 if the vectors are accelerations
};

vec3 apply_basis(Basis basis, vec3 v) {
  const vec3 planar = add_scaled(v.x * basis.x, v.y, basis.y);
  return DIMENSIONS == 2 ? planar : add_scaled(planar, v.z, basis.z);
}

/// The two cells on either side of a place on one axis.
struct Span {
  real first;
  real second;
  real fraction;
};

/// Whatever the argument, even NaN, the result is a cell of the grid.
real cell_within(real cell, real cells, Constants rule) {
  const real tiled = fma(-rule.tiles * floor((cell + 0.5) / cells), cells, cell);
  return select(tiled > 0.0, min(tiled, cells - 1.0), real(0.0));
}

/// `place` is in cells from the grid's center.
Span span_at(real place, real cells, Constants rule) {
  const real from_first = fma(0.5, cells - 1.0, place);
  Span span;
  span.first = cell_within(floor(from_first), cells, rule);
  span.second = cell_within(floor(from_first) + 1.0, cells, rule);
  span.fraction = from_first - floor(from_first);
  return span;
}

vec3 sample_row(Span x, real row, Constants rule) {
  const vec3 first = point_at(to_bits(fma(row, rule.cells.x, x.first)));
  return add_scaled(first, x.fraction, point_at(to_bits(fma(row, rule.cells.x, x.second))) - first);
}

vec3 sample_layer(Span x, Span y, real layer, Constants rule) {
  const vec3 first = sample_row(x, fma(layer, rule.cells.y, y.first), rule);
  return add_scaled(first, y.fraction,
                    sample_row(x, fma(layer, rule.cells.y, y.second), rule) - first);
}

vec3 acceleration(Agent self, Constants rule) {
  if (point_count == 0) return vec3(0.0);
  const vec3 place =
      apply_basis(rule.to_cells, nearest_image(self.position - rule.center, rule.period));
  const Span x = span_at(place.x, rule.cells.x, rule);
  const Span y = span_at(place.y, rule.cells.y, rule);
  mask is_inside = abs(place.x) <= 0.5001 * rule.cells.x && abs(place.y) <= 0.5001 * rule.cells.y;
  vec3 value = vec3(0.0);
  if (DIMENSIONS == 2) {
    value = sample_layer(x, y, 0.0, rule);
  } else {
    const Span z = span_at(place.z, rule.cells.z, rule);
    value = sample_layer(x, y, z.first, rule);
    value = add_scaled(value, z.fraction, sample_layer(x, y, z.second, rule) - value);
    is_inside = is_inside && abs(place.z) <= 0.5001 * rule.cells.z;
  }
  value = apply_basis(rule.to_world, value);
  return select(is_inside || rule.tiles + rule.extends > 0.0,
                select(rule.response > 0.0, rule.response * (value - self.velocity), value),
                vec3(0.0));
}
