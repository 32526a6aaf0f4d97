#include "cli/explore/elite_archive.hpp"

#include <algorithm>
#include <iterator>

namespace shoal::cli {

void EliteArchive::insert_if_better(RuleCandidate candidate) {
  if (candidate.fitness.sample.travel < kMinTravel || candidate.fitness.quality() == 0) return;
  RuleCandidate& elite = elites_[niche_of(candidate.fitness.sample)];
  if (candidate.fitness.quality() > elite.fitness.quality()) elite = std::move(candidate);
}

const LifeRules& EliteArchive::select_parent(Random& random) const {
  const auto random_elite = [&]() -> const RuleCandidate& {
    const auto index =
        static_cast<std::ptrdiff_t>(random.uniform() * static_cast<double>(elites_.size()));
    return std::next(elites_.begin(), index)->second;
  };
  const RuleCandidate& first = random_elite();
  const RuleCandidate& second = random_elite();
  return first.fitness.quality() < second.fitness.quality() ? second.rules : first.rules;
}

std::vector<RuleCandidate> EliteArchive::extract_diverse(std::vector<WorldSample> chosen,
                                                         std::size_t count) {
  const auto score = [&](const auto& entry) {
    const Fitness& fitness = entry.second.fitness;
    double novelty = 3;  // beyond which two worlds have nothing in common
    for (const WorldSample& other : chosen)
      novelty = std::min(novelty, feature_distance(fitness.sample, other));
    return fitness.quality() * novelty * novelty;
  };
  std::vector<RuleCandidate> extracted;
  while (extracted.size() < count && !elites_.empty()) {
    extracted.push_back(
        std::move(elites_.extract(std::ranges::max_element(elites_, {}, score)).mapped()));
    chosen.push_back(extracted.back().fitness.sample);
  }
  return extracted;
}

}  // namespace shoal::cli
