#include "cli/explore/rules.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.hpp"
#include "core/model/compile.hpp"

namespace shoal::core {
namespace {

/// In mean radii. Unequal radii are what give clusters layers and limbs.
constexpr Range kRadii{0.5, 1.5};

/// Three digits keep a saved matrix easy to read and edit.
double rounded(double number, double scale) {
  double power = 1;
  while (scale * power < 100) power *= 10;
  return std::round(number * power) / power + 0.0;
}

/// A sum of three uniform draws (Irwin-Hall), with mean 0 and standard deviation 1.
double bell(Random& random) {
  double sum = 0;
  for (int k = 0; k < 3; ++k) sum += 2 * random.fraction() - 1;
  return sum;
}

/// A cell that starts outside its range may stay there.
double nudged(double cell, Range range, double spread, Random& random) {
  const double span = range.high - range.low;
  const bool is_drawn_anew = random.fraction() < spread * spread * 4;
  const double next =
      is_drawn_anew ? range.low + span * random.fraction() : cell + span * spread * bell(random);
  return rounded(std::clamp(next, std::min(range.low, cell), std::max(range.high, cell)), span);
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
  table_ = life->table;
  const Table table = spelled_out(scene).behaviors()[table_];
  const auto cells_of = [&](std::string_view name) {
    const Key key = table.schema().key(name);
    if (table.is_keyframed(key))
      table.reject(key, "has keyframes, so it cannot be explored; give it one value");
    return table.matrix(key, life->actors.size(), life->neighbors.size());
  };
  own_ = {cells_of("matrix"), cells_of("radius")};

  const std::vector<double>& radii = own_.radius.cells();
  const auto acting = std::ranges::count_if(radii, [](double radius) { return radius > 0; });
  if (acting == 0)
    table.reject(table.schema().key("radius"), "is 0 for every pair; give it a length");
  reach_ = std::accumulate(radii.begin(), radii.end(), 0.0) / static_cast<double>(acting);
  for (const double cell : own_.attraction.cells()) pull_ = std::max(pull_, std::abs(cell));
  if (pull_ == 0 || (pull_ > 0.5 && pull_ < 1)) pull_ = 1;
}

Scene RuleSpace::with(const Rules& rules, Scene scene) const {
  Table& table = scene.behaviors()[table_];
  table.set("matrix", Value(rules.attraction), "explore");
  table.set("radius", Value(rules.radius), "explore");
  return scene;
}

Rules RuleSpace::any(Random& random) const { return varied(own_, 1, random); }

Rules RuleSpace::varied(Rules rules, double spread, Random& random) const {
  for (std::size_t row = 0; row < own_.radius.rows(); ++row) {
    for (std::size_t column = 0; column < own_.radius.columns(); ++column) {
      double& attraction = rules.attraction(row, column);
      double& radius = rules.radius(row, column);
      if (radius == 0) continue;  // the scene has this pair ignore each other
      attraction = nudged(attraction, {-pull_, pull_}, spread, random);
      radius = nudged(radius, {kRadii.low * reach_, kRadii.high * reach_}, spread, random);
    }
  }
  return rules;
}

Rules RuleSpace::crossed(Rules first, const Rules& second, Random& random) {
  for (std::size_t row = 0; row < first.radius.rows(); ++row) {
    if (random.fraction() < 0.5) continue;
    for (std::size_t column = 0; column < first.radius.columns(); ++column) {
      first.attraction(row, column) = second.attraction(row, column);
      first.radius(row, column) = second.radius(row, column);
    }
  }
  return first;
}

}  // namespace shoal::core
