#pragma once

// docs/reference/file-formats.md describes the format.
#include <filesystem>
#include <istream>

#include "core/sim/simulation.hpp"
#include "platform/byte_sink.hpp"

namespace shoal::io {

/// Writes `simulation.save(end_time)`, with `chunks` added. By default those are the hashes of
/// the input files as they are now.
void write_checkpoint(const std::filesystem::path& path, const Simulation& simulation,
                      double end_time, std::optional<Chunks> chunks = {});
void write_checkpoint(platform::ByteSink& file, const CheckpointView& checkpoint,
                      const ThreadPool& workers);

/// Refuses a file that is truncated, damaged or of another version.
Checkpoint read_checkpoint(const std::filesystem::path& path);
Checkpoint read_checkpoint(std::istream& file, const std::string& name);

}  // namespace shoal::io
