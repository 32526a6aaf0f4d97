#pragma once

#include <string>
#include <vector>

#include "run/outputs/output.hpp"

/// How large a take's outputs will be, worked out before its first step.
namespace shoal::core {

/// Of the chosen agents, from the present agents and what the emitters owe by the time `end`.
Crowd expected_crowd(const Simulation& simulation, const Selection& selection, double end);

/// Refuses claims that their disks cannot hold, by a wide margin if they `are_rough`. Returns a
/// line that gives their sizes.
std::string require_disk(const std::vector<Claim>& claims, bool are_rough);

}  // namespace shoal::core
