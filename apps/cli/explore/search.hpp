#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "cli/explore/archive.hpp"

namespace shoal::core {

/// Each candidate is scored in a short run. Those to be kept must also survive a validation run.
inline constexpr std::int64_t kScoredSteps = 1500;
inline constexpr std::int64_t kProvedSteps = 10 * kScoredSteps;

struct SearchPlan {
  std::uint64_t seed = 1;
  std::int64_t takes = 360;
  std::int64_t finds = 12;
  std::optional<Rules> favorite;  ///< if set, only mutations of it are tried
};

struct Find {
  Rules rules;
  Appraisal appraisal;
  Scene shown;     ///< as used for the validation run
  State portrait;  ///< taken once the clusters have formed
};

/// Receives progress in units of scoring runs, from any thread but never concurrently. Returning
/// false ends the search with the results validated so far.
using SearchProgress = std::function<bool(std::int64_t done, std::int64_t total)>;

/// Quality-diversity search (MAP-Elites) for worlds that stay active and differ from each other.
/// The results depend only on the scene and the config, not on the thread count.
std::vector<Find> search(const Scene& scene, const RuleSpace& space, const SearchPlan& plan,
                         const Workers& workers, const SearchProgress& progress);

}  // namespace shoal::core
