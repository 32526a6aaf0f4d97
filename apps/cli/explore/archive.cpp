#include "cli/explore/archive.hpp"

#include <algorithm>
#include <iterator>

namespace shoal::core {

void Archive::offer(Candidate candidate) {
  if (candidate.appraisal.look.travel < kLeastTravel || candidate.appraisal.quality() == 0) return;
  Candidate& elite = elites_[niche_of(candidate.appraisal.look)];
  if (candidate.appraisal.quality() > elite.appraisal.quality()) elite = std::move(candidate);
}

const Rules& Archive::parent(Random& random) const {
  const auto any = [&]() -> const Candidate& {
    const auto place =
        static_cast<std::ptrdiff_t>(random.fraction() * static_cast<double>(elites_.size()));
    return std::next(elites_.begin(), place)->second;
  };
  const Candidate& first = any();
  const Candidate& second = any();
  return first.appraisal.quality() < second.appraisal.quality() ? second.rules : first.rules;
}

std::vector<Candidate> Archive::take_unlike(std::vector<Glimpse> chosen, std::size_t count) {
  const auto worth = [&](const auto& entry) {
    const Appraisal& appraisal = entry.second.appraisal;
    double novelty = 3;  // beyond which two worlds have nothing in common
    for (const Glimpse& other : chosen)
      novelty = std::min(novelty, difference(appraisal.look, other));
    return appraisal.quality() * novelty * novelty;
  };
  std::vector<Candidate> taken;
  while (taken.size() < count && !elites_.empty()) {
    taken.push_back(
        std::move(elites_.extract(std::ranges::max_element(elites_, {}, worth)).mapped()));
    chosen.push_back(taken.back().appraisal.look);
  }
  return taken;
}

}  // namespace shoal::core
