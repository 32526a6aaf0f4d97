#include <fmt/core.h>
#include <algorithm>

#include "core/behaviors/field/vector_grid.hpp"
#include "core/behaviors/placement_keys.hpp"

namespace shoal::core::scalar {
#define SHOAL_LAW_NAME FieldLaw
#define SHOAL_LAW_FILE "core/behaviors/field/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace shoal::core::scalar

namespace shoal::core::behaviors::field {
namespace {

using Law = scalar::FieldLaw<3>;

enum class Quantity { kVelocity, kAcceleration };
enum class Outside { kNone, kExtend, kTile };

struct FieldKeys : PlacementKeys<BehaviorKeys> {
  Key file =
      add({.name = "file",
           .kinds = kFile,
           .default_text = "required",
           .help = "A grid of vectors: an FGA file, or a NumPy `.npy` of shape (x, y, z, 3), "
                   "or (x, y, 2) in 2D."});
  Key size = add({.name = "size",
                  .kinds = kNumber | kVector,
                  .default_text = "what the file says, else the world's",
                  .bounds = kPositive,
                  .unit = "m",
                  .help = "The side lengths of the box that the cells fill."});
  Key strength = add({.name = "strength", .default_value = 1, .help = "Multiplies the vectors."});
  Key quantity = add({.name = "quantity",
                      .kinds = kChoice,
                      .choices = {"velocity", "acceleration"},
                      .default_value = "velocity",
                      .help = "What the vectors are. A velocity carries agents along."});
  Key response = add({.name = "response",
                      .default_value = 1,
                      .bounds = kPositive,
                      .unit = "1/s",
                      .help = "The rate at which an agent takes on the field's velocity."});
  Key outside = add({.name = "outside",
                     .kinds = kChoice,
                     .choices = {"none", "extend", "tile"},
                     .default_text = "`\"tile\"` if it fills a wrapping world, else `\"none\"`",
                     .help = "The field beyond the box: nothing, the nearest cell's vector, or "
                             "the grid again."});
};

Law::Basis basis_of(const Affine& transform) {
  return {transform.axes[0], transform.axes[1], transform.axes[2]};
}

void require_fitting_shape(const Table& table, const VectorGrid& grid, int dimensions) {
  if (dimensions == 3 ? grid.dimensions == 3 : grid.cells[2] == 1) return;
  table.reject(
      keys_of<FieldKeys>().file,
      fmt::format("is a {}D grid, but the world is {}D; give it the shape {}", 5 - dimensions,
                  dimensions, dimensions == 3 ? "(x, y, z, 3)" : "(x, y, 2)"));
}

Law::Constants constants_of(const Table& table, const PrepareContext& context,
                            const VectorGrid& grid) {
  const auto& keys = keys_of<FieldKeys>();
  const bool fits_box = table.is_set(keys.size) || !grid.bounds;
  const Affine import = import_transform(table, keys.units, keys.up, {});
  Vec3d size = fits_box ? context.size : grid.bounds->size();
  if (table.is_set(keys.size)) size = table.point(keys.size, context.dimensions);
  if (fits_box) size = abs(import.inverse().transform_vector(size));
  if (context.dimensions == 2) size.z = 1;

  Affine placement =
      keys.placement(table, context, fits_box ? context.center : Vec3d() - context.origin, {});
  if (!fits_box) placement.origin = placement(grid.bounds->center());
  const Vec3d cells(static_cast<double>(grid.cells[0]), static_cast<double>(grid.cells[1]),
                    static_cast<double>(grid.cells[2]));
  const Affine from_cells =
      placement * Affine::scaling({size.x / cells.x, size.y / cells.y, size.z / cells.z});
  if (!(std::abs(from_cells.determinant()) > 0))
    table.reject(keys.scale, "leaves the grid no volume; use no 0, and no \"up\" in 2D");

  const bool fills_wrap = context.wraps && !grid.bounds && !table.is_set(keys.size);
  Outside outside = fills_wrap ? Outside::kTile : Outside::kNone;
  if (table.is_set(keys.outside)) outside = table.choice<Outside>(keys.outside);
  const bool is_velocity = table.choice<Quantity>(keys.quantity) == Quantity::kVelocity;
  const Affine to_world = Affine::from({}, rotation_of(table, keys.rotation, context.dimensions),
                                       Vec3d(table.number(keys.strength)));
  // The rate at which one step closes the gap exactly as the true one would.
  const double response =
      (1 - portable::exp(-table.number(keys.response) * context.dt)) / context.dt;
  const Affine flatten = Affine::scaling({1, 1, context.dimensions - 2.0});
  return {.center = placement.origin,
          .period = period_of<Law>(context),
          .to_cells = basis_of(flatten * from_cells.inverse()),
          .to_world = basis_of(flatten * to_world * import),
          .cells = cells,
          .tiles = outside == Outside::kTile ? 1.0 : 0.0,
          .extends = outside == Outside::kExtend ? 1.0 : 0.0,
          .response = is_velocity ? std::max(response, 1e-20) : 0};
}

LawData prepare(const Table& table, const PrepareContext& context) {
  const Key file = keys_of<FieldKeys>().file;
  if (!table.is_set(file)) table.reject(file, "is missing; name a grid, such as \"wind.npy\"");
  LawData law{.constants = flatten_fields(Law::Constants{}), .gain_key = "strength"};
  if (!context.data.grid) return law;
  require_fitting_shape(table, *context.data.grid, context.dimensions);
  law.constants = flatten_fields(constants_of(table, context, *context.data.grid));
  law.shared_points = {context.data.grid, &context.data.grid->vectors};
  return law;
}

}  // namespace

BehaviorType field_type() {
  return {.name = "field",
          .summary = "Wind or current from a grid of vectors.",
          .kind = LawKind::kUnary,
          .schema = &keys_of<FieldKeys>(),
          .prepare = prepare,
          .needs = HostData::kGrid};
}

}  // namespace shoal::core::behaviors::field
