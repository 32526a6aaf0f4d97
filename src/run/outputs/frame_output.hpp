#pragma once

#include <memory>

#include "run/outputs/file_pattern.hpp"
#include "run/outputs/output.hpp"

namespace shoal::run {

/// One table that each frame appends to. If `has_all_frames`, it ignores the frame selection.
std::unique_ptr<Output> make_table_output(const std::filesystem::path& path,
                                          const io::FrameFormat& format,
                                          const OutputContext& output_context, bool has_all_frames);

/// A file for each frame. `collection` is a .pvd file that lists them, or empty.
std::unique_ptr<Output> make_sequence_output(FilePattern name, const io::FrameFormat& format,
                                             const OutputContext& output_context,
                                             const std::filesystem::path& collection = {});

/// Writes a file of one frame.
void write_frame(const std::filesystem::path& path, const io::FrameFormat& format,
                 const Frame& frame, const io::WriteContext& write_context);

}  // namespace shoal::run
