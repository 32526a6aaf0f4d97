#include "core/scene/scale_to_agents.hpp"

#include <utility>

#include "core/base/error.hpp"
#include "core/base/math/portable_math.hpp"
#include "core/base/text.hpp"
#include "core/model/compile/compile.hpp"
#include "core/model/compile/obstacle_config.hpp"
#include "core/scene/emitter_keys.hpp"
#include "core/scene/look_keys.hpp"
#include "core/scene/obstacle_keys.hpp"

namespace shoal::core {
namespace {

/// `value` is a number, a list or keyframes.
Value multiplied(const Value& value, double factor) {
  if (value.is_number()) return factor * value.number();
  if (value.is<Value::Keyframes>()) {
    Value::Keyframes keyframes = value.as<Value::Keyframes>();
    keyframes.values = multiplied(keyframes.values, factor).as<Value::List>();
    return keyframes;
  }
  Value::List parts;
  for (const Value& part : value.as<Value::List>()) parts.push_back(multiplied(part, factor));
  return parts;
}

/// Scales the layout of a scene about the center of its world.
class LayoutScaler {
 public:
  LayoutScaler(const World& world, double factor, std::string origin)
      : center_(world.origin + world.center()), factor_(factor), origin_(std::move(origin)) {}

  /// Leaves a key alone if its default is computed, or if it holds a word or a flag.
  void length(Table& table, Key key) const {
    if (holds_numbers(table, key)) table.set(key, multiplied(table.value(key), factor_), origin_);
  }

  void position(Table& table, Key key) const {
    if (holds_numbers(table, key)) table.set(key, moved(table.value(key)), origin_);
  }

  [[nodiscard]] double height(double y) const { return center_.y + factor_ * (y - center_.y); }

  void spawn_shape(Table& table, const SpawnKeys& shape, Key center) const {
    if (table.is_set(shape.file)) {
      default_to_zero(table, center);
      length(table, shape.scale);
    }
    for (const Key key : {shape.size, shape.radius, shape.thickness, shape.length}) {
      if (table.is_set(key) && !table.is_set(shape.file)) length(table, key);
    }
    position(table, center);
  }

  void behavior(Table& table) const {
    for (const Key key : table.schema().keys()) {
      const Parameter& parameter = table.schema()[key];
      if ((parameter.kinds & (kTarget | kPoints)) != 0) position(table, key);
      // Lettering of no given height already fills the world, as does a grid of no given size.
      if (parameter.is_layout && (parameter.name != "scale" || has_own_size(table)))
        length(table, key);
    }
  }

  void obstacle(Table& table) const {
    const auto& keys = keys_of<TerrainKeys>();
    if (is_a<TerrainKeys>(table)) {  // by default it fills the world, and so grows with it
      length(table, keys.size);
      length(table, keys.feature_size);
    } else {
      default_to_zero(table, keys.position);
      length(table, keys.scale);
    }
    position(table, keys.position);
  }

  /// A target or a camera. It has no scale, so its motion is scaled by its unit.
  void movable(Table& table) const {
    const auto& keys = keys_of<TargetKeys>();
    if (table.is_set(keys.motion.node)) {
      const double meters = scalar::length(import_transform(table, FileSpace()).axes[0]);
      table.set(keys.units, factor_ * meters, origin_);
    }
    if (table.is_set(keys.motion.node) || is_a<TargetKeys>(table))
      default_to_zero(table, keys.position);
    position(table, keys.position);
  }

 private:
  static bool has_own_size(const Table& table) {
    const auto is_set = [&](const char* name) {
      return table.schema().find(name) && table.is_set(table.schema().key(name));
    };
    if (!is_set("file")) return is_set("height");
    return table.schema().find("text") || is_set("size") ||
           lower_case(table.text(table.schema().key("file"))).ends_with(".fga");
  }

  static bool holds_numbers(const Table& table, Key key) {
    const Value* value = table.find(key);
    while (value != nullptr && value->is<Value::List>() && !value->as<Value::List>().empty())
      value = value->as<Value::List>().data();
    return value != nullptr && (value->is_number() || value->is<Value::Keyframes>());
  }

  void default_to_zero(Table& table, Key key) const {
    if (!table.is_set(key)) table.set(key, Value(Vec3d(), 3), origin_);
  }

  /// `value` is a point, a list of them, or keyframes of either.
  [[nodiscard]] Value moved(const Value& value) const {
    if (value.is<Value::Keyframes>()) {
      Value::Keyframes keyframes = value.as<Value::Keyframes>();
      keyframes.values = moved(keyframes.values).as<Value::List>();
      return keyframes;
    }
    Value::List parts = value.as<Value::List>();
    for (int k = 0; k < std::ssize(parts); ++k) {
      parts[k] = parts[k].is_number()
                     ? Value(center_[k] + factor_ * (parts[k].number() - center_[k]))
                     : moved(parts[k]);
    }
    return parts;
  }

  Vec3d center_;
  double factor_;
  std::string origin_;
};

std::vector<std::int64_t> scaled_counts(const Scene& scene, std::int64_t total,
                                        std::int64_t present) {
  const auto& keys = keys_of<SpeciesKeys>();
  std::vector<std::int64_t> counts;
  std::int64_t running_count = 0;
  for (const Table& table : scene.species()) {
    // Rounding the running total makes the counts add up exactly.
    const std::int64_t before = (running_count * total + present / 2) / present;
    running_count += keys.count_of(table);
    counts.push_back((running_count * total + present / 2) / present - before);
  }
  for (std::size_t k = 0; k < counts.size(); ++k) {
    if (!keys.is_hero(scene.species()[k])) continue;
    const std::int64_t surplus = std::exchange(counts[k], 0);
    *std::ranges::max_element(counts) += surplus;
  }
  // A species that rounds to 0, such as a lone predator, takes one agent from the largest.
  for (std::size_t k = 0; k < counts.size(); ++k) {
    std::int64_t& largest = *std::ranges::max_element(counts);
    if (counts[k] > 0 || keys.count_of(scene.species()[k]) == 0 || largest < 2) continue;
    --largest;
    counts[k] = 1;
  }
  return counts;
}

}  // namespace

void scale_to_agents(Scene& scene, std::int64_t total, const std::string& origin) {
  const Model model = compile(scene);
  const std::int64_t present = model.peak_agents();
  if (total < 1 || total > kMaxAgents) {
    refuse(origin, "use a number from 1 to {}", format_count(kMaxAgents));
  }
  if (present == 0)
    refuse(origin,
           "the scene has no agents to scale within \"time.duration\"; give a species a count");
  if (!model.world.agents.empty()) {
    refuse(origin, "the agents come from {}, so their number is fixed; use one or the other",
           model.world.agents.string());
  }

  const double ratio = static_cast<double>(total) / static_cast<double>(present);
  // Agents that perch or walk keep their density on the surfaces.
  const LayoutScaler scale(
      model.world, portable::root(ratio, model.has_states() ? 2 : model.world.dimensions), origin);
  scale.length(scene.world(), keys_of<WorldKeys>().size);

  const auto& species = keys_of<SpeciesKeys>();
  const std::vector<std::int64_t> counts = scaled_counts(scene, total, present);
  for (Table& table : scene.species()) {
    if (!species.is_hero(table))
      table.set(species.count, counts[&table - scene.species().data()], origin);
    scale.spawn_shape(table, species.spawn, species.spawn_center);
  }
  const auto& emitter = keys_of<EmitterKeys>();
  for (Table& table : scene.emitters()) {
    table.set(emitter.rate, multiplied(table.value(emitter.rate), ratio), origin);
    scale.spawn_shape(table, emitter.spawn, emitter.position);
  }
  for (Table& table : scene.behaviors()) scale.behavior(table);
  for (Table& table : scene.obstacles()) scale.obstacle(table);
  for (Table& table : scene.targets()) scale.movable(table);

  Table& camera = scene.section("camera", origin).tables[0];
  scale.movable(camera);
  scale.position(camera, keys_of<CameraKeys>().look_at);
  scale.length(camera, keys_of<CameraKeys>().offset);
  Table& look = scene.section("look", origin).tables[0];
  const auto& look_keys = keys_of<LookKeys>();
  scale.length(look, look_keys.visibility);
  if (look.is_set(look_keys.floor) && look.value(look_keys.floor).is_number())
    look.set(look_keys.floor, scale.height(look.number(look_keys.floor)), origin);
}

}  // namespace shoal::core
