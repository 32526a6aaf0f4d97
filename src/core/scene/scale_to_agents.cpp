#include "core/scene/scale_to_agents.hpp"

#include "core/base/error.hpp"
#include "core/base/math/portable_math.hpp"
#include "core/base/text.hpp"
#include "core/model/compile/compile.hpp"
#include "core/scene/emitter_keys.hpp"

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

std::vector<std::int64_t> scaled_counts(const Scene& scene, std::int64_t total,
                                        std::int64_t present) {
  const Key key = keys_of<SpeciesKeys>().count;
  std::vector<std::int64_t> counts;
  std::int64_t running_count = 0;
  for (const Table& table : scene.species()) {
    // Rounding the running total makes the counts add up exactly.
    const std::int64_t before = (running_count * total + present / 2) / present;
    running_count += table.integer(key);
    counts.push_back((running_count * total + present / 2) / present - before);
  }
  // A species that rounds to 0, such as a lone predator, takes one agent from the largest.
  for (std::size_t k = 0; k < counts.size(); ++k) {
    std::int64_t& largest = *std::ranges::max_element(counts);
    if (counts[k] > 0 || scene.species()[k].integer(key) == 0 || largest < 2) continue;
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

  const int dimensions = model.world.dimensions;
  const double ratio = static_cast<double>(total) / static_cast<double>(present);
  const double factor = portable::root(ratio, dimensions);
  const auto scale = [&](Table& table, Key key, double by) {
    table.set(key, multiplied(table.value(key), by), origin);
  };
  const auto scale_shape = [&](Table& table, const SpawnKeys& shape) {
    if (table.is_set(shape.file)) return scale(table, shape.scale, factor);
    for (const Key key : {shape.size, shape.radius, shape.thickness, shape.length}) {
      if (table.is_set(key)) scale(table, key, factor);
    }
  };
  const auto scale_position = [&](Table& table, Key key) {
    if (!table.is_set(key) || table.value(key).is<std::string>()) return;
    const Vec3d center = model.world.center();
    const auto moved = [&](const Table& snapshot) {
      return Value(center + factor * (snapshot.point(key, dimensions) - center), dimensions);
    };
    if (!table.is_keyframed(key)) return table.set(key, moved(table), origin);
    Value::Keyframes path = table.value(key).as<Value::Keyframes>();
    Table snapshot = table;
    for (Value& point : path.values) {
      snapshot.replace(key, point);
      point = moved(snapshot);
    }
    table.set(key, path, origin);
  };
  scale(scene.world(), keys_of<WorldKeys>().size, factor);

  const auto& keys = keys_of<SpeciesKeys>();
  const std::vector<std::int64_t> counts = scaled_counts(scene, total, present);
  for (Table& table : scene.species()) {
    table.set(keys.count, counts[&table - scene.species().data()], origin);
    scale_shape(table, keys.spawn);
    scale_position(table, keys.spawn_center);
  }
  for (Table& table : scene.emitters()) {
    scale(table, keys_of<EmitterKeys>().rate, ratio);
    scale_shape(table, keys_of<EmitterKeys>().spawn);
    scale_position(table, keys_of<EmitterKeys>().position);
  }
}

}  // namespace shoal::core
