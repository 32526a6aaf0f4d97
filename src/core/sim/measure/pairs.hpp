#pragma once

#include "core/model/state/frame.hpp"
#include "shoal/pair.hpp"

namespace shoal::core {

/// Each pair of a frame's agents that are closer than `radius`, once, in ascending order. It counts
/// them first, and throws InputError if they would not fit in memory.
std::vector<Pair> find_pairs(const Frame& frame, const World& world, double radius,
                             const ThreadPool& workers);

}  // namespace shoal::core
