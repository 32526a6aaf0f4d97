#include "io/usd/instance_slots.hpp"

#include <algorithm>
#include <queue>

namespace shoal::io::usd {

// Greedy interval partitioning, which needs the fewest slots.
InstanceSlots::InstanceSlots(std::span<const Manifest::Agent> agents) {
  constexpr std::size_t kEmptyFrames = 2;
  std::vector<const Manifest::Agent*> by_birth;
  for (const Manifest::Agent& agent : agents) by_birth.push_back(&agent);
  std::ranges::stable_sort(by_birth, {}, &Manifest::Agent::birth);

  using Vacancy =
      std::pair<std::size_t, std::size_t>;  // the earliest birth it can take, and a slot
  std::priority_queue<Vacancy, std::vector<Vacancy>, std::greater<>> vacancies;
  for (const Manifest::Agent* agent : by_birth) {
    std::size_t slot = occupants_.size();
    if (!vacancies.empty() && vacancies.top().first <= agent->birth) {
      slot = vacancies.top().second;
      vacancies.pop();
      handovers_.push_back({agent, slot});
    } else {
      occupants_.push_back(*agent);
    }
    if (agent->death != Manifest::kAbsent) vacancies.emplace(agent->death + kEmptyFrames, slot);
  }
}

void InstanceSlots::advance() {
  ++next_frame_;
  for (; next_handover_ < handovers_.size(); ++next_handover_) {
    const auto [agent, slot] = handovers_[next_handover_];
    if (agent->birth > next_frame_) break;
    occupants_[slot] = *agent;
  }
}

}  // namespace shoal::io::usd
