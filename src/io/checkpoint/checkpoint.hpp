#pragma once

#include <filesystem>
#include <istream>

#include "core/base/serialization.hpp"
#include "core/model/state/state.hpp"
#include "core/scene/scene.hpp"
#include "platform/byte_sink.hpp"

namespace shoal::io {

/// A run saved between two steps. docs/reference/file-formats.md describes the file format.
struct Checkpoint {
  Scene scene;
  State state;
  Chunks chunks;  ///< resume data for the outputs, and fingerprints of the input files
};

void write_checkpoint(const std::filesystem::path& path, const Scene& scene, const State& state,
                      const ThreadPool& workers, const Chunks& chunks = {});
void write_checkpoint(platform::ByteSink& file, const Scene& scene, const State& state,
                      const ThreadPool& workers, const Chunks& chunks);

/// Refuses a file that is truncated, damaged or from a later release.
Checkpoint read_checkpoint(const std::filesystem::path& path);
Checkpoint read_checkpoint(std::istream& file, const std::string& name);

}  // namespace shoal::io
