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
  /// Keeps it if it is alive at all, and the best in its niche.
  void offer(Candidate candidate);

  [[nodiscard]] bool empty() const { return elites_.empty(); }
  /// The better of two that are drawn at random.
  [[nodiscard]] const Rules& parent(Random& random) const;

  /// Takes out up to `count`. Each is in turn the one that is best, and most unlike both those
  /// before it and those that are `chosen` already.
  std::vector<Candidate> take_unlike(std::vector<Glimpse> chosen, std::size_t count);

 private:
  std::map<Niche, Candidate> elites_;
};

}  // namespace shoal::core
