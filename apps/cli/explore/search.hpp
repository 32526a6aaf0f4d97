#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "cli/explore/archive.hpp"

namespace shoal::core {

/// A take that is scored lasts this long, and one that is to be kept ten times as long.
inline constexpr std::int64_t kScoredSteps = 1500;
inline constexpr std::int64_t kProvedSteps = 10 * kScoredSteps;

struct SearchPlan {
  std::uint64_t seed = 1;
  std::int64_t takes = 360;
  std::int64_t finds = 12;
  std::optional<Rules> favorite;  ///< if it is given, only its variations are tried
};

struct Find {
  Rules rules;
  Appraisal appraisal;
  Scene shown;     ///< the scene of its long take
  State portrait;  ///< its agents, once they have gathered
};

/// Is told of the work that is done, in short takes, from any thread but one at a time. Returning
/// false ends the search with what it has proved.
using SearchProgress = std::function<bool(std::int64_t done, std::int64_t total)>;

/// Returns worlds that are alive and unlike each other. They follow from the scene and the plan
/// alone, and not from the workers.
std::vector<Find> search(const Scene& scene, const RuleSpace& space, const SearchPlan& plan,
                         const Workers& workers, const SearchProgress& progress);

}  // namespace shoal::core
