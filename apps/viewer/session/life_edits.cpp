#include "viewer/session/life_edits.hpp"

#include <algorithm>
#include <cmath>

#include "core/model/spawning/spawn.hpp"
#include "core/reference/reference_backend.hpp"

namespace shoal::viewer {
namespace {

const SpeciesKeys& species_keys() { return keys_of<SpeciesKeys>(); }

std::int64_t colors_of(const Table& species) {
  return species.is_set(species_keys().kinds) ? species.integer(species_keys().kinds) : 1;
}

std::int64_t sum_over(const std::vector<Table*>& tables,
                      const std::function<std::int64_t(const Table&)>& value) {
  std::int64_t sum = 0;
  for (const Table* table : tables) sum += value(*table);
  return sum;
}

/// A copy of `last`, which joins the lists of species that name `last`.
void add_color(Scene& scene, std::size_t behavior, Table last) {
  const std::string name = last.name();
  for (const Key key : {species_keys().name, species_keys().color}) last.reset(key);
  scene.species().push_back(std::move(last));
  scene.assign_default_names();
  Table& table = scene.behaviors()[behavior];
  for (const char* list : {"species", "with"}) {
    const Key key = table.schema().key(list);
    const std::vector<std::string> names =
        table.is_set(key) ? table.names(key) : std::vector<std::string>();
    if (std::ranges::count(names, name) == 0) continue;
    Value::List longer(names.begin(), names.end());
    longer.emplace_back(scene.species().back().name());
    table.set(key, longer, kEditOrigin);
  }
}

}  // namespace

std::vector<Table*> actor_tables(Scene& scene, std::size_t behavior) {
  const Model model = compile_species_lists(scene);
  std::vector<Table*> tables;
  for (const SpeciesId id : behavior_at(model, behavior).actors) {
    Table* table = &scene.species()[model.species[id].table];
    if (std::ranges::count(tables, table) == 0) tables.push_back(table);
  }
  return tables;
}

void set_total_count(Scene& scene, std::size_t behavior, std::int64_t total) {
  const std::vector<Table*> tables = actor_tables(scene, behavior);
  std::int64_t colors = sum_over(tables, colors_of);
  for (Table* table : tables) {
    const std::int64_t share = total * colors_of(*table) / colors;
    table->set(species_keys().count, share, kEditOrigin);
    total -= share;
    colors -= colors_of(*table);
  }
}

void set_color_count(Scene& scene, std::size_t behavior, std::int64_t colors) {
  const Scene earlier = scene;
  const std::int64_t total = sum_over(actor_tables(scene, behavior), [](const Table& table) {
    return species_keys().count_of(table);
  });
  while (true) {
    const std::vector<Table*> tables = actor_tables(scene, behavior);
    const std::int64_t surplus = sum_over(tables, colors_of) - std::max<std::int64_t>(colors, 1);
    if (surplus == 0 || tables.empty()) break;
    Table& last = *tables.back();
    if (last.is_set(species_keys().kinds) && colors_of(last) > surplus) {
      last.set(species_keys().kinds, colors_of(last) - surplus, kEditOrigin);
    } else if (surplus > 0) {
      remove_table(scene, "species", std::string(last.name()));
    } else {
      add_color(scene, behavior, last);
    }
  }
  fit_matrices(scene, earlier);
  set_total_count(scene, behavior, total);
}

Matrix similar_matrix(Matrix matrix, std::uint64_t seed) {
  const Matrix noise = random_matrix(matrix.rows(), matrix.columns(), seed);
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    for (std::size_t column = 0; column < matrix.columns(); ++column) {
      double& cell = matrix(row, column);
      const double limit = std::max(std::abs(cell), 1.0);
      cell = std::round(100 *
                        std::clamp(cell + 0.25 * noise(row, column) * std::abs(noise(row, column)),
                                   -limit, limit)) /
             100;
    }
  }
  return matrix;
}

std::vector<float> force_curve(const Model& model, const Behavior& behavior, SpeciesId self,
                               SpeciesId other, double range) {
  constexpr int kSamples = 100;
  State pair(model.world.dimensions, 2);
  pair.id[1] = 1;
  pair.species[0] = self;
  pair.species[1] = other;
  fit_columns(pair, model);
  pair.position.set(0, model.world.center());
  const MotionData motion(model);
  const StepInput input;
  std::vector<float> curve;
  for (int k = 1; k <= kSamples; ++k) {
    pair.position.set(1, model.world.center() + Vec3d(range * k / kSamples, 0, 0));
    curve.push_back(static_cast<float>(
        reference::evaluate({model, motion, pair, input}, {&behavior, &behavior.law, 1}, 0)
            .acceleration.x));
  }
  return curve;
}

}  // namespace shoal::viewer
