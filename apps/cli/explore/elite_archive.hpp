#pragma once

#include <map>
#include <vector>

#include "cli/explore/fitness.hpp"
#include "cli/explore/rule_space.hpp"

namespace shoal::cli {

struct RuleCandidate {
  LifeRules rules;
  Fitness fitness;
};

/// The best world so far in each niche, as in MAP-Elites (Mouret and Clune, 2015).
class EliteArchive {
 public:
  /// Keeps the candidate if it moves, has a nonzero quality and is the best in its niche.
  void insert_if_better(RuleCandidate candidate);

  [[nodiscard]] bool empty() const { return elites_.empty(); }
  /// Tournament selection: the better of two random elites.
  [[nodiscard]] const LifeRules& select_parent(Random& random) const;

  /// Removes and returns up to `count` elites. Each is picked greedily for its quality and its
  /// distance from `chosen` and from the earlier picks.
  std::vector<RuleCandidate> extract_diverse(std::vector<WorldSample> chosen, std::size_t count);

 private:
  std::map<Niche, RuleCandidate> elites_;
};

}  // namespace shoal::cli
