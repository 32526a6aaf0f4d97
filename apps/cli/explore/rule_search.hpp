#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "cli/explore/elite_archive.hpp"

namespace shoal::cli {

/// Each candidate is scored in a short run. Those to be kept must also survive a validation run.
inline constexpr std::int64_t kScoringSteps = 1500;
inline constexpr std::int64_t kValidationSteps = 10 * kScoringSteps;

struct RuleSearchConfig {
  std::uint64_t seed = 1;
  std::int64_t run_count = 360;
  std::int64_t result_count = 12;
  std::optional<LifeRules> parent;  ///< if set, only mutations of it are tried
};

struct RuleSearchResult {
  LifeRules rules;
  Fitness fitness;
  Scene scene;            ///< as used for the validation run
  State thumbnail_state;  ///< taken once the clusters have formed
};

/// Receives progress in units of scoring runs, from any thread but never concurrently. Returning
/// false ends the search with the results validated so far.
using SearchProgress = std::function<bool(std::int64_t done, std::int64_t total)>;

/// Quality-diversity search (MAP-Elites) for worlds that stay active and differ from each other.
/// The results depend only on the scene and the config, not on the thread count.
std::vector<RuleSearchResult> search_rules(const Scene& scene, const RuleSpace& space,
                                           const RuleSearchConfig& config,
                                           const ThreadPool& workers,
                                           const SearchProgress& progress);

}  // namespace shoal::cli
