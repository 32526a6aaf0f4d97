#include "core/behaviors/behavior.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.hpp"
#include "core/behaviors/life/generators.hpp"

namespace shoal::core::scalar {
#define SHOAL_LAW_NAME LifeLaw
#define SHOAL_LAW_FILE "core/behaviors/life/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace shoal::core::scalar

namespace shoal::core::behaviors::life {
namespace {

using Law = scalar::LifeLaw<3>;
constexpr Law kLaw;

struct LifeKeys : PairKeys {
  Key radius =
      add({.name = "radius",
           .kinds = kNumber | kMatrix,
           .default_value = 1,
           .bounds = kNotNegative,
           .unit = "m",
           .help = "The range of the force. In a matrix, 0 makes a pair ignore each other."});
  Key core = add({.name = "core",
                  .kinds = kNumber | kMatrix,
                  .default_value = 0.3,
                  .bounds = {0, 0.99},
                  .unit = "radii",
                  .help = "Closer than this, every neighbor repels. 0 removes the core."});
  Key peak = add({.name = "peak",
                  .default_text = "(1 + `core`)/2",
                  .bounds = {0.001, 0.999},
                  .unit = "radii",
                  .help = "Where the tent is highest. It must lie beyond the core."});
  Key strength =
      add({.name = "strength", .default_value = 1, .unit = "m/s²", .help = "Scales every force."});
  Key core_shape = add({.name = "core_shape",
                        .kinds = kChoice,
                        .choices = {"linear", "inverse"},
                        .default_value = "linear",
                        .help = "The core's push falls in a straight line, or as 1/distance."});
  Key profile = add({.name = "profile",
                     .kinds = kChoice,
                     .choices = {"tent", "flat"},
                     .default_value = "tent",
                     .help = "Beyond the core, the force rises and falls, or is constant."});
  Key matrix =
      add({.name = "matrix",
           .kinds = kMatrix | kChoice,
           .choices = {"random", "symmetric", "chains", "snakes", "zero"},
           .default_value = "random",
           .help = "How each species (a row) reacts to each (a column). Positive attracts."});
  Key matrix_seed = add({.name = "matrix_seed",
                         .kinds = kInteger,
                         .default_value = 1,
                         .bounds = kSeed,
                         .help = "Picks the random and symmetric matrices. The world's seed leaves "
                                 "them alone."});
  Key in_turn = add({.name = "in_turn",
                     .kinds = kFlag,
                     .default_value = false,
                     .help = "The species of `with` act one at a time, each for one step, as in "
                             "Hunar Ahmad's program."});
};

Matrix attractions(const Table& table, const PrepareContext& context) {
  const auto& keys = keys_of<LifeKeys>();
  const std::size_t rows = context.species.size();
  if (!table.value(keys.matrix).is<std::string>()) {
    return table.matrix(keys.matrix, rows, context.neighbor_species_count);
  }
  return generate_matrix(table.choice<MatrixGenerator>(keys.matrix),
                         table.integer(keys.matrix_seed), rows, context.neighbor_species_count);
}

/// The law's numbers for an attraction of 1. `core` is a fraction of the radius.
Law::Pair unit_pair(const Table& table, double radius, double core, int options) {
  const auto& keys = keys_of<LifeKeys>();
  const double peak = table.number_or(keys.peak, (1 + core) / 2);
  if (peak <= core) {
    table.reject(keys.peak,
                 fmt::format("lies inside the core; use a number above {} and below 1", core));
  }
  if (radius == 0) return {};
  if (radius < kPositive.low) {
    table.reject(keys.radius, fmt::format("is too small; use {} or more", kPositive.low));
  }
  // With x = d/radius: fall = (1 - x)/d, and rise = steepness·(x - core)/d.
  const double steepness = (1 - peak) / (peak - core);
  const bool inverse = (options & kLaw.INVERSE_CORE) != 0;
  return {
      .attraction = (options & kLaw.FLAT_PROFILE) != 0 ? 1 : 1 / (1 - peak),
      .shape = {.fall_offset = -1 / radius,
                .rise_slope = -steepness * core,
                .rise_offset = steepness / radius,
                .core_strength = inverse || core == 0 ? radius / steepness : 1 / (steepness * core),
                .min_rise = -9 * steepness / radius,
                .radius_squared = radius * radius}};
}

/// For `in_turn`: zeroes all but this step's column. Column 0 acts in the step that starts at time
/// 0.
void select_active_column(LawData& data, const PrepareContext& context) {
  const auto turns = static_cast<std::int64_t>(context.neighbor_species_count);
  const auto clear_others = [&](Matrix& matrix) {
    const std::int64_t step = std::llround(context.time / context.dt);
    for (std::int64_t column = 0; column < turns; ++column) {
      if ((step - column) % turns == 0) continue;
      for (std::size_t row = 0; row < matrix.rows(); ++row) matrix(row, column) = 0;
    }
  };
  clear_others(data.radii);
  std::ranges::for_each(data.pair_fields, clear_others);
  data.reads_time = true;
}

LawData prepare(const Table& table, const PrepareContext& context) {
  const auto& keys = keys_of<LifeKeys>();
  const std::size_t rows = context.species.size();
  const std::size_t columns = context.neighbor_species_count;
  if (table.value(keys.radius).is_number() && table.number(keys.radius) == 0) {
    table.reject(keys.radius, "cannot be 0; use a positive number, or set enabled = false");
  }
  const bool one_shape = table.value(keys.radius).is_number() && table.value(keys.core).is_number();
  LawData data{.options = (table.text(keys.core_shape) == "inverse" ? kLaw.INVERSE_CORE : 0) |
                          (table.text(keys.profile) == "flat" ? kLaw.FLAT_PROFILE : 0) |
                          (one_shape ? 0 : kLaw.SHAPE_PER_PAIR),
               .radii = table.matrix(keys.radius, rows, columns),
               .gain_key = "strength"};

  const Matrix attraction = attractions(table, context);
  const Matrix cores = table.matrix(keys.core, rows, columns);
  Law::Pair pair{};
  data.pair_fields.assign(one_shape ? 1 : flatten_fields(pair).size(), Matrix(rows, columns));
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      pair = unit_pair(table, data.radii(row, column), cores(row, column), data.options);
      pair.attraction *= attraction(row, column);
      const std::vector<double> fields = flatten_fields(pair);
      for (std::size_t k = 0; k < data.pair_fields.size(); ++k)
        data.pair_fields[k](row, column) = fields[k];
    }
  }
  data.constants =
      flatten_fields(Law::Constants{.strength = table.number(keys.strength), .shape = pair.shape});
  if (table.flag(keys.in_turn)) select_active_column(data, context);

  const auto undamped = std::ranges::find_if(context.species, [](const SpeciesInfo& species) {
    return !species.has_drag && !species.has_max_speed;
  });
  if (undamped != context.species.end()) {
    data.warnings.push_back(table.message(
        keys.type, fmt::format("feeds in energy, and species {} has no \"drag\" to take it out, so "
                               "it will speed up without end; try drag = 10",
                               quote(undamped->name))));
  }
  return data;
}

void resolve(Table& table, const PrepareContext& context) {
  const Key matrix = keys_of<LifeKeys>().matrix;
  if (!table.is_keyframed(matrix)) table.replace(matrix, Value(attractions(table, context)));
}

}  // namespace

BehaviorType life_type() {
  return {.name = "life",
          .summary = "Particle Life: each species attracts or repels each other one, by a matrix.",
          .kind = LawKind::kPairs,
          .schema = &keys_of<LifeKeys>(),
          .prepare = prepare,
          .resolve = resolve,
          .is_central_force = true};
}

}  // namespace shoal::core::behaviors::life
