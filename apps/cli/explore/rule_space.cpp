#include "cli/explore/rule_space.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.hpp"
#include "core/model/compile/compile.hpp"

namespace shoal::cli {
namespace {

/// In mean radii. Unequal radii are what give clusters layers and limbs.
constexpr Range kRadiusRange{0.5, 1.5};

/// Three digits keep a saved matrix easy to read and edit.
double round_to_three_digits(double number, double scale) {
  double power = 1;
  while (scale * power < 100) power *= 10;
  return std::round(number * power) / power + 0.0;
}

/// A sum of three uniform draws (Irwin-Hall), with mean 0 and standard deviation 1.
double approximate_normal(Random& random) {
  double sum = 0;
  for (int k = 0; k < 3; ++k) sum += 2 * random.uniform() - 1;
  return sum;
}

/// A cell that starts outside its range may stay there.
double mutate_cell(double cell, Range range, double spread, Random& random) {
  const double span = range.high - range.low;
  const bool is_resampled = random.uniform() < spread * spread * 4;
  const double next = is_resampled ? range.low + span * random.uniform()
                                   : cell + span * spread * approximate_normal(random);
  return round_to_three_digits(
      std::clamp(next, std::min(range.low, cell), std::max(range.high, cell)), span);
}

}  // namespace

RuleSpace::RuleSpace(const Scene& scene) {
  const Model model = compile(scene);
  const auto life = std::ranges::find(model.behaviors, "life",
                                      [](const Behavior& behavior) { return behavior.type->name; });
  if (life == model.behaviors.end()) {
    refuse(scene.source(),
           "there is no `life` behavior whose rules could be explored; try particle-life");
  }
  behavior_index_ = life->table;
  const Table table = resolved(scene).behaviors()[behavior_index_];
  const auto cells_of = [&](std::string_view name) {
    const Key key = table.schema().key(name);
    if (table.is_keyframed(key))
      table.reject(key, "has keyframes, so it cannot be explored; give it one value");
    return table.matrix(key, life->actors.size(), life->neighbors.size());
  };
  base_rules_ = {cells_of("matrix"), cells_of("radius")};

  const std::vector<double>& radii = base_rules_.radius.cells();
  const auto nonzero = std::ranges::count_if(radii, [](double radius) { return radius > 0; });
  if (nonzero == 0)
    table.reject(table.schema().key("radius"), "is 0 for every pair; give it a length");
  mean_radius_ = std::accumulate(radii.begin(), radii.end(), 0.0) / static_cast<double>(nonzero);
  for (const double cell : base_rules_.attraction.cells())
    max_attraction_ = std::max(max_attraction_, std::abs(cell));
  if (max_attraction_ == 0 || (max_attraction_ > 0.5 && max_attraction_ < 1)) max_attraction_ = 1;
}

Scene RuleSpace::apply(const LifeRules& rules, Scene scene) const {
  Table& table = scene.behaviors()[behavior_index_];
  table.set("matrix", Value(rules.attraction), "explore");
  table.set("radius", Value(rules.radius), "explore");
  return scene;
}

LifeRules RuleSpace::random_rules(Random& random) const { return mutate(base_rules_, 1, random); }

LifeRules RuleSpace::mutate(LifeRules rules, double spread, Random& random) const {
  for (std::size_t row = 0; row < base_rules_.radius.rows(); ++row) {
    for (std::size_t column = 0; column < base_rules_.radius.columns(); ++column) {
      double& attraction = rules.attraction(row, column);
      double& radius = rules.radius(row, column);
      if (radius == 0) continue;  // the scene has this pair ignore each other
      attraction = mutate_cell(attraction, {-max_attraction_, max_attraction_}, spread, random);
      radius =
          mutate_cell(radius, {kRadiusRange.low * mean_radius_, kRadiusRange.high * mean_radius_},
                      spread, random);
    }
  }
  return rules;
}

LifeRules RuleSpace::crossover(LifeRules first, const LifeRules& second, Random& random) {
  for (std::size_t row = 0; row < first.radius.rows(); ++row) {
    if (random.uniform() < 0.5) continue;
    for (std::size_t column = 0; column < first.radius.columns(); ++column) {
      first.attraction(row, column) = second.attraction(row, column);
      first.radius(row, column) = second.radius(row, column);
    }
  }
  return first;
}

}  // namespace shoal::cli
