#pragma once

#include <string>
#include <vector>

#include "run/outputs/output.hpp"

/// Estimates the size of a run's outputs before its first step.
namespace shoal::run {

/// Counts the selected agents, from the current ones and what will be emitted by the time `end`.
ExpectedCounts estimate_counts(const Simulation& simulation, const OutputSelection& selection,
                               double end);

/// Refuses outputs that would not fit on their disks. If `is_rough`, the estimate must exceed twice
/// the free space. Returns a line that lists the sizes.
std::string require_disk_space(const std::vector<DiskNeed>& disk_estimates, bool is_rough);

}  // namespace shoal::run
