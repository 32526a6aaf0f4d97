#pragma once

#include <string>
#include <vector>

#include "core/base/serialization.hpp"
#include "core/sim/simulation.hpp"
#include "layers.hpp"

namespace shoal::io {

/// A hash of each obstacle's triangles, and of each other file that the scene names.
Chunks input_fingerprints(const Simulation& simulation);

/// Replaces the path in the name of each file's hash, as `Scene::remap_files` does in a scene.
void remap_fingerprints(Chunks& chunks,
                        const std::function<std::string(const std::filesystem::path&)>& rename);

/// The inputs present in both whose hashes differ, such as `the mesh of obstacle "arch"`.
std::vector<std::string> changed_inputs(const Chunks& before, const Chunks& now);

}  // namespace shoal::io
