#pragma once

// docs/reference/file-formats.md describes the format.
#include <filesystem>
#include <istream>
#include <optional>
#include <string>

#include "core/sim/simulation.hpp"
#include "platform/byte_sink.hpp"

namespace shoal::io {

/// Writes `simulation.save(end_time)`, with `chunks` added. By default those are the hashes of
/// the input files as they are now. If the path holds a checkpoint that is further along, that one
/// is kept under another name, and the result is a warning that says so.
std::optional<std::string> write_checkpoint(const std::filesystem::path& path,
                                            const Simulation& simulation, double end_time,
                                            std::optional<Chunks> chunks = {});
/// `path` is where the bytes will be, if in a file.
void write_checkpoint(platform::ByteSink& file, CheckpointView checkpoint,
                      const ThreadPool& workers, const std::filesystem::path& path = {});

/// Whether a file starts as a checkpoint of any version does.
bool is_checkpoint_file(const std::filesystem::path& path);

/// Refuses a file that is truncated, damaged or of another version.
Checkpoint read_checkpoint(const std::filesystem::path& path);
Checkpoint read_checkpoint(std::istream& file, const std::string& name);

}  // namespace shoal::io
