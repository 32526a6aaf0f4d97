#pragma once

#include <string>
#include <vector>

#include "run/outputs/output.hpp"

/// Estimates the size of a run's outputs before its first step.
namespace shoal::core {

/// Counts the selected agents, from the current ones and what will be emitted by the time `end`.
Crowd expected_crowd(const Simulation& simulation, const Selection& selection, double end);

/// Refuses outputs that would not fit on their disks. If `is_rough`, the estimate must exceed twice
/// the free space. Returns a line that lists the sizes.
std::string require_disk(const std::vector<Claim>& claims, bool are_rough);

}  // namespace shoal::core
