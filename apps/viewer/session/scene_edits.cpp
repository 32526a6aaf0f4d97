#include "viewer/session/scene_edits.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.hpp"
#include "core/behaviors/life/generators.hpp"
#include "core/model/compile/compile.hpp"
#include "core/model/compile/compile_behaviors.hpp"
#include "core/scene/obstacle_keys.hpp"
#include "io/import/matrix_table.hpp"
#include "platform/input_file.hpp"

namespace shoal::viewer {
namespace {

bool holds_numbers_by_species(const Table& table, Key key) {
  return table.schema()[key].kinds == kNumbers && table.is_set(key) && !table.is_keyframed(key);
}

/// The index of each of `species` in `earlier`, matched by name, or `earlier.size()` if it is new.
std::vector<std::size_t> earlier_indices(const std::vector<SpeciesId>& species, const Model& model,
                                         const std::vector<SpeciesId>& earlier,
                                         const Model& before) {
  std::vector<std::size_t> indices;
  for (const SpeciesId id : species) {
    const auto name_of = [&](SpeciesId other) { return before.species[other].name; };
    indices.push_back(std::ranges::find(earlier, model.species[id].name, name_of) -
                      earlier.begin());
  }
  return indices;
}

/// New cells are random in an attraction matrix, and the mean of the old cells in any other.
Matrix remap_matrix(const Matrix& old, const std::vector<std::size_t>& rows,
                    const std::vector<std::size_t>& columns, bool is_attraction) {
  const double mean = std::accumulate(old.cells().begin(), old.cells().end(), 0.0) /
                      static_cast<double>(old.cells().size());
  Matrix fitted = is_attraction ? random_matrix(rows.size(), columns.size(), 1)
                                : Matrix(rows.size(), columns.size(), mean);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      if (rows[row] == old.rows() || columns[column] == old.columns()) continue;
      fitted(row, column) = old(rows[row], columns[column]);
    }
  }
  return fitted;
}

/// The numbers of a parameter follow the behavior's species, or else all species.
Value remap_numbers(const Value::List& old, const Behavior& now, const Model& model,
                    const Behavior& earlier, const Model& before) {
  const auto all_of = [](const Model& of) {
    std::vector<SpeciesId> all(of.species.size());
    std::iota(all.begin(), all.end(), 0);
    return all;
  };
  const bool is_by_actor = old.size() == earlier.actors.size();
  Value::List fitted;
  for (const std::size_t k : earlier_indices(is_by_actor ? now.actors : all_of(model), model,
                                             is_by_actor ? earlier.actors : all_of(before), before))
    fitted.push_back(old[std::min(k, old.size() - 1)]);
  return fitted;
}

/// Removes `name` from the table's keys. Returns whether that left any key empty.
bool remove_references(Table& table, std::string_view name) {
  bool has_lost_key = false;
  for (const Key key : table.schema().keys()) {
    const bool is_camera = table.section() == "camera";
    if (!table.is_set(key) ||
        (table.schema()[key].kinds & (is_camera ? kText : kNames | kTarget | kObstacles)) == 0) {
      continue;
    }
    const Value& value = table.value(key);
    Value::List kept = value.is<Value::List>() ? value.as<Value::List>() : Value::List{value};
    const auto matches = [&](const Value& item) {
      return item.is<std::string>() && item.as<std::string>() == name;
    };
    if (std::erase_if(kept, matches) == 0) continue;
    if (kept.empty()) {
      table.reset(key);
      has_lost_key = true;
    } else {
      table.replace(key, kept);
    }
  }
  return has_lost_key;
}

/// Gives the scene's last behavior the keys that it cannot do without.
void fill_in_behavior(Scene& scene, const Model& model, const std::string& kind) {
  const World& world = model.world;
  const auto at = [&](double x, double y) {
    return world.to_value(world.center() + Vec3d(x, y, 0) * world.size);
  };
  Table& table = scene.behaviors().back();
  if (kind == "custom") {
    table.set("radius", world.shortest_side() / 20, kEditOrigin);
    table.set("code", "acceleration = -push * sum(direction)\n", kEditOrigin);
    table.set("parameters.push", 1, kEditOrigin);
  }
  if (kind == "follow")
    table.set("points", Value::List{at(-0.3, -0.2), at(0.3, -0.2), at(0, 0.3)}, kEditOrigin);
  if (kind == "form") table.set("text", "Shoal", kEditOrigin);
  if (kind == "perch" || kind == "walk") {
    if (scene.obstacles().empty()) {
      scene.add(scene.section("obstacle", kEditOrigin), "plane", kEditOrigin)
          .set("position", at(0, -0.49), kEditOrigin);
      scene.assign_default_names();
    }
    table.set("on", scene.obstacles().front().name(), kEditOrigin);
  } else if (table.schema().find("max_steer") &&
             !std::ranges::all_of(model.species, &Species::has_max_speed)) {
    table.set("speed", world.shortest_side() / 10, kEditOrigin);
  }
}

}  // namespace

Model compile_species_lists(const Scene& scene) {
  Scene without_behaviors = scene;
  without_behaviors.behaviors().clear();
  Model model = compile(without_behaviors);
  for (std::size_t k = 0; k < scene.behaviors().size(); ++k)
    model.behaviors.push_back(resolve_behavior(scene, model, k));
  return model;
}

const Behavior& behavior_at(const Model& model, std::size_t table) {
  return *std::ranges::find(model.behaviors, table, &Behavior::table);
}

bool holds_matrix(const Table& table, Key key) {
  const Value* value = table.is_set(key) ? &table.value(key) : nullptr;
  return (table.schema()[key].kinds & kMatrix) != 0 && value != nullptr &&
         value->is<Value::List>() &&
         std::ranges::none_of(value->as<Value::List>(), &Value::is_number);
}

void add_table(Scene& scene, const Model& model, std::string_view section,
               const std::string& kind) {
  Section& tables = scene.section(section, kEditOrigin);
  if (section == "species" && !tables.tables.empty()) {
    const auto& keys = keys_of<SpeciesKeys>();
    Table copy = tables.tables.back();
    for (const Key key : {keys.name, keys.color, keys.kinds}) copy.reset(key);
    copy.set(keys.count, model.species.back().count, kEditOrigin);
    tables.tables.push_back(std::move(copy));
  } else {
    Table& table =
        scene.add(tables, kind.empty() ? std::nullopt : std::optional<Value>(kind), kEditOrigin);
    const World& world = model.world;
    if (section == "obstacle" || section == "target") {
      table.set("position", world.to_value(world.center()), kEditOrigin);
    }
    if (section == "obstacle" && kind != "terrain")
      table.set("scale", world.shortest_side() / 10, kEditOrigin);
    if (section == "behavior") fill_in_behavior(scene, model, kind);
  }
  scene.assign_default_names();
}

void add_table_from_file(Scene& scene, std::string_view section,
                         const std::filesystem::path& file) {
  scene
      .add(scene.section(section, kEditOrigin), section == "obstacle" ? "mesh" : "field",
           kEditOrigin)
      .set("file", file.string(), kEditOrigin);
  scene.assign_default_names();
}

bool lacks_avoidance(const Scene& scene, const Model& model) {
  const auto handles_obstacles = [](const Table& table) {
    const std::string& type = table.text(keys_of<BehaviorKeys>().type);
    return type == "avoid" || type == "walk";
  };
  const auto is_in_the_way = [](const Table& table) { return !is_a<PlaneKeys>(table); };
  return model.needs_heading() && std::ranges::any_of(scene.obstacles(), is_in_the_way) &&
         std::ranges::none_of(scene.behaviors(), handles_obstacles);
}

void remove_table(Scene& scene, std::string_view section, std::string_view name) {
  std::vector<Table>& tables = scene.section(section, kEditOrigin).tables;
  const std::string removed(name);
  tables.erase(tables.begin() + scene.find(section, name, kEditOrigin));
  if (section != "species" && section != "target") return;
  for (const char* other : {"behavior", "emitter", "surface", "camera", "measure"}) {
    Section& users = scene.section(other, kEditOrigin);
    for (std::size_t k = users.tables.size(); k-- > 0;) {
      if (remove_references(users.tables[k], removed) && users.repeated)
        users.tables.erase(users.tables.begin() + k);
    }
  }
}

void fit_matrices(Scene& scene, const Scene& earlier) {
  const auto has_matrix = [](const Table& table) {
    return std::ranges::any_of(table.schema().keys(), [&](Key key) {
      return holds_matrix(table, key) || holds_numbers_by_species(table, key);
    });
  };
  if (std::ranges::none_of(scene.behaviors(), has_matrix)) return;
  const Model model = compile_species_lists(scene);
  const Model before = compile_species_lists(earlier);
  for (Table& table : scene.behaviors()) {
    const auto old = std::ranges::find(before.behaviors, table.name(), &Behavior::name);
    if (old == before.behaviors.end()) continue;
    const Behavior& now = behavior_at(model, &table - scene.behaviors().data());
    const bool is_resized =
        now.actors.size() != old->actors.size() || now.neighbors.size() != old->neighbors.size();
    if (!is_resized && model.species.size() == before.species.size()) continue;
    for (const Key key : table.schema().keys()) {
      if (holds_numbers_by_species(table, key))
        table.replace(key,
                      remap_numbers(table.value(key).as<Value::List>(), now, model, *old, before));
      if (!is_resized || !holds_matrix(table, key)) continue;
      table.replace(
          key, Value(remap_matrix(table.matrix(key, old->actors.size(), old->neighbors.size()),
                                  earlier_indices(now.actors, model, old->actors, before),
                                  earlier_indices(now.neighbors, model, old->neighbors, before),
                                  table.schema()[key].bounds.low < 0)));
    }
  }
}

SpeciesMatrix species_matrix(Scene scene, std::size_t behavior, Key key, double time) {
  const Model model = compile_species_lists(scene);
  const Behavior& compiled = behavior_at(model, behavior);
  const Table table = resolved(std::move(scene)).behaviors()[behavior].at(time);
  return {table.matrix(key, compiled.actors.size(), compiled.neighbors.size()), compiled.actors,
          compiled.neighbors, model.species.size()};
}

Matrix random_matrix(std::size_t rows, std::size_t columns, std::uint64_t seed) {
  return generate_matrix(MatrixGenerator::kRandom, seed, rows, columns);
}

std::string matrix_to_text(const Matrix& matrix) {
  std::string text;
  for (std::size_t k = 0; k < matrix.cells().size(); ++k) {
    text += fmt::format("{}{}", matrix.cells()[k], (k + 1) % matrix.columns() == 0 ? '\n' : '\t');
  }
  return text;
}

Matrix matrix_from_text(std::string_view text, std::size_t rows, std::size_t columns) {
  Matrix matrix =
      io::read_matrix_table(
          io::read_sheet(platform::decode_text(std::string(text)).value_or(""), "the clipboard"))
          .matrix;
  if (matrix.rows() != rows || matrix.columns() != columns) {
    refuse("the clipboard",
           "has a matrix of {} by {}, and this one is {} by {}; add or remove species first",
           matrix.rows(), matrix.columns(), rows, columns);
  }
  return matrix;
}

Value translate_position(const Value& position, const Vec3d& shift, int dimensions) {
  if (position.is<Value::Keyframes>()) {
    Value::Keyframes path = position.as<Value::Keyframes>();
    for (Value& point : path.values) point = translate_position(point, shift, dimensions);
    return path;
  }
  Vec3d point = shift;
  const auto& parts = position.as<Value::List>();
  for (std::size_t axis = 0; axis < parts.size(); ++axis) point[axis] += parts[axis].number();
  for (int axis = 0; axis < 3; ++axis) point[axis] = std::round(1e4 * point[axis]) / 1e4;
  return {point, dimensions};
}

}  // namespace shoal::viewer
