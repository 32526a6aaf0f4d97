#include "model/scale.hpp"

#include "base/error.hpp"
#include "base/math.hpp"
#include "base/text.hpp"
#include "model/compile.hpp"

namespace shoal::core {

void scale_to_agents(Scene& scene, std::int64_t total, const std::string& origin) {
  const Model model = compile(scene);
  const std::int64_t present = model.agent_count();
  if (total < 1 || total > kMostAgents) {
    refuse(origin, "use a number from 1 to {}", format_count(kMostAgents));
  }
  if (present == 0) refuse(origin, "the scene has no agents to scale; give a species a count");
  if (!model.world.agents.empty()) {
    refuse(origin, "the agents come from {}, so their number is fixed; use one or the other",
           model.world.agents.string());
  }

  const int dimensions = model.world.dimensions;
  const double factor =
      portable::root(static_cast<double>(total) / static_cast<double>(present), dimensions);
  const auto scale = [&](Table& table, Key key) {
    const Value& value = table.value(key);
    table.set(key,
              value.is_number() ? Value(factor * value.number())
                                : Value(factor * table.point(key, dimensions), dimensions),
              origin);
  };
  scale(scene.world(), keys_of<WorldKeys>().size);

  const auto& keys = keys_of<SpeciesKeys>();
  const Point center = model.world.center();
  std::int64_t counted = 0;
  for (Table& table : scene.species()) {
    // Rounding the running total makes the counts add up exactly.
    const std::int64_t before = (counted * total + present / 2) / present;
    counted += table.integer(keys.count);
    table.set(keys.count, (counted * total + present / 2) / present - before, origin);

    for (const Key key :
         {keys.spawn_size, keys.spawn_radius, keys.spawn_thickness, keys.spawn_length}) {
      if (table.is_set(key)) scale(table, key);
    }
    if (table.is_set(keys.spawn_center)) {
      const Point offset = table.point(keys.spawn_center, dimensions) - center;
      table.set(keys.spawn_center, Value(center + factor * offset, dimensions), origin);
    }
  }
}

}  // namespace shoal::core
