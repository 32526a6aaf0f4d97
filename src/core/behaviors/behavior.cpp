#include "core/behaviors/behavior.hpp"

#include <algorithm>

#include "core/base/math/math.hpp"

namespace shoal::core {

PairKeys::PairKeys(int usual_neighbors) {
  Parameter key{.name = "neighbors",
                .forms = kInteger,
                .bounds = {1, kMostNeighbors},
                .help = "Only this many of the nearest neighbors count.",
                .fixed = true};
  if (usual_neighbors > 0) {
    key.fallback = usual_neighbors;
  } else {
    key.fallback_in_words = "all";
  }
  neighbors = add(std::move(key));
}

double LawData::longest_radius() const {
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
  return view_angle < 360 ? cosine * std::abs(cosine) : kAllRound;
}

}  // namespace shoal::core
