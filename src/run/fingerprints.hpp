#pragma once

#include <string>
#include <vector>

#include "core/base/packing.hpp"
#include "core/sim/simulation.hpp"

namespace shoal::core {

/// A hash of each obstacle's triangles, and of each other file that the scene names.
Notes fingerprints_of(const Simulation& simulation);

/// The inputs present in both whose hashes differ, such as `the mesh of obstacle "arch"`.
std::vector<std::string> changed_inputs(const Notes& before, const Notes& now);

}  // namespace shoal::core
