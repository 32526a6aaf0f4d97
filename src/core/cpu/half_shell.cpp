#include "core/cpu/half_shell.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

namespace shoal::core::cpu {
namespace {

/// Each task copies the rows around it, so larger ones waste less. There are still enough for many
/// threads.
std::size_t agents_per_task(std::size_t agents) {
  return std::clamp<std::size_t>(agents / 48, 512, 8192);
}

}  // namespace

std::array<float*, 3> PartialField::append(IndexRange agents) {
  ranges_.push_back(agents);
  const std::size_t first = values_[0].size();
  for (Column<float>& axis : values_) axis.resize(first + agents.size());
  return {&values_[0][first], &values_[1][first], &values_[2][first]};
}

void PartialField::move_into(VectorColumn& field, const std::uint32_t* state_indices,
                             int dimensions) {
  for (int axis = 0; axis < dimensions; ++axis) {
    const float* from = values_[axis].data();
    float* to = field[axis].data();
    for (const IndexRange range : ranges_) {
      if (state_indices == nullptr) {
        for (std::size_t i = range.begin; i < range.end; ++i) to[i] += *from++;
      } else {
        for (std::size_t i = range.begin; i < range.end; ++i) to[state_indices[i]] += *from++;
      }
    }
  }
  ranges_.clear();
  for (Column<float>& axis : values_) axis.resize(0);
}

std::uint64_t HalfShellSum::sum(const CellList& agents, std::size_t state_size, const Task& task,
                                const ThreadPool& workers) {
  const int dimensions = agents.agents().dimensions;
  field_.resize(state_size, dimensions);
  workers.for_ranges(state_size, 4 * kLightGrain, [&](IndexRange range) {
    for (int axis = 0; axis < dimensions; ++axis)
      std::fill_n(&field_[axis][range.begin], range.size(), 0.0F);
  });

  const std::size_t size = agents_per_task(agents.size());
  const std::size_t tasks = (agents.size() + size - 1) / size;
  std::atomic<std::size_t> next_to_run = 0;
  std::atomic<std::uint64_t> examined = 0;
  std::mutex mutex;
  std::map<std::size_t, PartialField> waiting;
  std::size_t next_to_add = 0;

  const auto take_spare = [&] {
    const std::scoped_lock lock(mutex);
    if (spares_.empty()) return PartialField();
    PartialField spare = std::move(spares_.back());
    spares_.pop_back();
    return spare;
  };
  // Whichever thread completes the next task in order adds it, and those that waited for it.
  const auto complete = [&](std::size_t number, PartialField result) {
    std::unique_lock lock(mutex);
    waiting.emplace(number, std::move(result));
    while (auto next = waiting.extract(next_to_add)) {
      lock.unlock();
      next.mapped().move_into(field_, agents.state_indices(), dimensions);
      lock.lock();
      spares_.push_back(std::move(next.mapped()));
      ++next_to_add;
    }
  };
  // Tasks are taken in order, so that few results have to wait.
  workers.for_each(std::min<std::size_t>(tasks, workers.threads()), 1, [&](std::size_t) {
    for (std::size_t number = next_to_run++; number < tasks; number = next_to_run++) {
      PartialField result = take_spare();
      examined += task({number * size, std::min((number + 1) * size, agents.size())}, result);
      complete(number, std::move(result));
    }
  });
  return examined;
}

}  // namespace shoal::core::cpu
