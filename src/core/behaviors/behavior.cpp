#include "core/behaviors/behavior.hpp"

#include <algorithm>

#include "core/base/math/portable_math.hpp"

namespace shoal::core {

PairKeys::PairKeys(int default_neighbors, std::string_view default_with)
    : with(add({.name = "with",
                .kinds = kNames,
                .default_text = default_with,
                .help = "The species that count as neighbors."})) {
  Parameter key{.name = "neighbors",
                .kinds = kInteger,
                .bounds = {1, kMaxNeighbors},
                .help = "Only this many of the nearest neighbors count.",
                .fixed = true};
  if (default_neighbors > 0) {
    key.default_value = default_neighbors;
  } else {
    key.default_text = "all";
  }
  neighbors = add(std::move(key));
}

Vec3d PrepareContext::velocity(const Table& table, Key point) const {
  // Faster than a crossing of the world in ten steps, it is a jump.
  const Vec3d move = position(table, point) - position(previous_table(), point);
  return length(move) < 0.1 * length(size) ? (1 / dt) * move : Vec3d();
}

double LawData::max_radius() const {
  double longest = 0;
  for (std::size_t row = 0; row < radii.rows(); ++row) {
    for (std::size_t column = 0; column < radii.columns(); ++column) {
      longest = std::max(longest, radii(row, column));
    }
  }
  return longest;
}

double view_threshold(double view_angle) {
  const double cosine = portable::cos_turns(view_angle / 720);
  return view_angle < 360 ? cosine * std::abs(cosine) : kFullView;
}

}  // namespace shoal::core
