#pragma once

#include <map>
#include <vector>

#include "cli/explore/appraisal.hpp"
#include "cli/explore/rules.hpp"

namespace shoal::core {

struct Candidate {
  Rules rules;
  Appraisal appraisal;
};

/// The best world so far in each niche, as in MAP-Elites (Mouret and Clune, 2015).
class Archive {
 public:
  /// Keeps the candidate if it moves, has a nonzero quality and is the best in its niche.
  void offer(Candidate candidate);

  [[nodiscard]] bool empty() const { return elites_.empty(); }
  /// Tournament selection: the better of two random elites.
  [[nodiscard]] const Rules& parent(Random& random) const;

  /// Removes and returns up to `count` elites. Each is picked greedily for its quality and its
  /// distance from `chosen` and from the earlier picks.
  std::vector<Candidate> take_unlike(std::vector<Glimpse> chosen, std::size_t count);

 private:
  std::map<Niche, Candidate> elites_;
};

}  // namespace shoal::core
