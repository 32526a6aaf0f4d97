#include "behaviors/behavior.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "behaviors/life/generators.hpp"

namespace shoal::core {
namespace scalar {
#define SHOAL_LAW_NAME LifeLaw
#define SHOAL_LAW_FILE "behaviors/life/law.inl"
#include "behaviors/law/wrap_law.inl"
}  // namespace scalar

namespace {

using Law = scalar::LifeLaw<3>;
constexpr Law kLaw;

struct LifeKeys : PairKeys {
  Key radius = add({.name = "radius",
                    .forms = kNumber | kMatrix,
                    .fallback = 1,
                    .bounds = kNotNegative,
                    .unit = "m",
                    .help = "The range of the force. In a matrix, 0 makes a pair ignore each other."});
  Key core = add({.name = "core",
                  .forms = kNumber | kMatrix,
                  .fallback = 0.3,
                  .bounds = {0, 0.99},
                  .unit = "radii",
                  .help = "Closer than this, every neighbour repels. 0 removes the core."});
  Key peak = add({.name = "peak",
                  .computed_fallback = "(1 + `core`)/2",
                  .bounds = {0.001, 0.999},
                  .unit = "radii",
                  .help = "Where the tent is highest. It must lie beyond the core."});
  Key strength =
      add({.name = "strength", .fallback = 1, .unit = "m/s²", .help = "Scales every force."});
  Key core_shape = add({.name = "core_shape",
                        .forms = kWord,
                        .words = {"linear", "inverse"},
                        .fallback = "linear",
                        .help = "The core's push falls in a straight line, or as 1/distance."});
  Key profile = add({.name = "profile",
                     .forms = kWord,
                     .words = {"tent", "flat"},
                     .fallback = "tent",
                     .help = "Beyond the core, the force rises and falls, or is constant."});
  Key matrix = add({.name = "matrix",
                    .forms = kMatrix | kWord,
                    .words = {"random", "symmetric", "chains", "snakes", "zero"},
                    .fallback = "random",
                    .help = "How each species (a row) reacts to each (a column). Positive attracts."});
  Key matrix_seed = add({.name = "matrix_seed",
                         .forms = kInteger,
                         .fallback = 1,
                         .bounds = kSeed,
                         .help = "Picks the random and symmetric matrices. The world's seed leaves "
                                 "them alone."});
};

Matrix attractions(const Table& table, const Setting& setting) {
  const auto& keys = keys_of<LifeKeys>();
  const std::size_t rows = setting.actors.size();
  if (!table.value(keys.matrix).is<std::string>()) {
    return table.matrix(keys.matrix, rows, setting.neighbor_species);
  }
  return generate_matrix(table.word<MatrixGenerator>(keys.matrix), table.integer(keys.matrix_seed),
                         rows, setting.neighbor_species);
}

/// `core_share` is a fraction of the radius.
Law::Shape shape_of(const Table& table, double radius, double core_share, int options) {
  const auto& keys = keys_of<LifeKeys>();
  const double peak_share = table.number_or(keys.peak, (1 + core_share) / 2);
  if (peak_share <= core_share) {
    table.reject(keys.peak,
                 fmt::format("lies inside the core; use a number above {} and below 1", core_share));
  }
  if (radius == 0) return {};
  if (radius < kPositive.low) {
    table.reject(keys.radius, fmt::format("is too small; use {} or more", kPositive.low));
  }
  const double core = core_share * radius;
  const double rise = peak_share * radius - core;
  const double fall = radius - peak_share * radius;
  const bool linear = (options & kLaw.INVERSE_CORE) == 0;
  return {.rise_offset = 1 / rise,
          .rise_slope = -core / rise,
          .fall_offset = -1 / fall,
          .fall_slope = radius / fall,
          .push = linear && core > 0 ? rise / core : rise,
          .radius_squared = radius * radius};
}

/// Lays the `Pair` of every two species out as one matrix for each field.
std::vector<Matrix> shaped_pairs(const Table& table, const Matrix& attraction, const Matrix& radii,
                                 int options) {
  const Matrix cores = table.matrix(keys_of<LifeKeys>().core, radii.rows(), radii.columns());
  std::vector<Matrix> fields(fields_of(Law::Pair{}).size(), Matrix(radii.rows(), radii.columns()));
  for (std::size_t row = 0; row < radii.rows(); ++row) {
    for (std::size_t column = 0; column < radii.columns(); ++column) {
      const std::vector<double> pair = fields_of(
          Law::Pair{.attraction = attraction(row, column),
                    .shape = shape_of(table, radii(row, column), cores(row, column), options)});
      for (std::size_t i = 0; i < pair.size(); ++i) fields[i](row, column) = pair[i];
    }
  }
  return fields;
}

LawData prepare(const Table& table, const Setting& setting) {
  const auto& keys = keys_of<LifeKeys>();
  LawData data{.radii = table.matrix(keys.radius, setting.actors.size(), setting.neighbor_species),
               .gain = "strength"};
  if (table.value(keys.radius).is_number() && table.number(keys.radius) == 0) {
    table.reject(keys.radius, "cannot be 0; use a positive number, or set enabled = false");
  }
  if (table.text(keys.core_shape) == "inverse") data.options |= kLaw.INVERSE_CORE;
  if (table.text(keys.profile) == "flat") data.options |= kLaw.FLAT_PROFILE;

  Law::Constants constants{.strength = table.number(keys.strength)};
  if (table.value(keys.radius).is_number() && table.value(keys.core).is_number()) {
    constants.shape =
        shape_of(table, table.number(keys.radius), table.number(keys.core), data.options);
    data.pair_fields = {attractions(table, setting)};
  } else {
    data.options |= kLaw.SHAPE_PER_PAIR;
    data.pair_fields = shaped_pairs(table, attractions(table, setting), data.radii, data.options);
  }
  data.constants = fields_of(constants);

  const auto undamped = std::ranges::find_if(
      setting.actors, [](const Actor& actor) { return !actor.has_drag && !actor.has_max_speed; });
  if (undamped != setting.actors.end()) {
    data.warnings.push_back(table.remark(
        keys.type, fmt::format("feeds in energy, and species {} has no \"drag\" to take it out, so "
                               "it will speed up without end; try drag = 10",
                               quote(undamped->name))));
  }
  return data;
}

void spell_out(Table& table, const Setting& setting) {
  table.replace(keys_of<LifeKeys>().matrix, Value(attractions(table, setting)));
}

}  // namespace

BehaviorType life_type() {
  return {.name = "life",
          .summary = "Particle Life: each species attracts or repels each other one, by a matrix.",
          .kind = LawKind::kPairs,
          .schema = &keys_of<LifeKeys>(),
          .prepare = prepare,
          .spell_out = spell_out};
}

}  // namespace shoal::core
