#pragma once

#include <filesystem>
#include <istream>

#include "core/base/packing.hpp"
#include "platform/byte_sink.hpp"
#include "core/scene/scene.hpp"
#include "core/model/state/state.hpp"

namespace shoal::core {

/// A run saved between two steps. docs/reference/file-formats.md describes the file format.
struct Checkpoint {
  Scene scene;
  State state;
  Notes notes;  ///< resume data for the outputs, and fingerprints of the input files
};

void write_checkpoint(const std::filesystem::path& path, const Scene& scene, const State& state,
                      const Workers& workers, const Notes& notes = {});
void write_checkpoint(ByteSink& file, const Scene& scene, const State& state,
                      const Workers& workers, const Notes& notes);

/// Refuses a file that is truncated, damaged or from a later release.
Checkpoint read_checkpoint(const std::filesystem::path& path);
Checkpoint read_checkpoint(std::istream& file, const std::string& name);

}  // namespace shoal::core
