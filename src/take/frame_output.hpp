#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include "io/frame_format.hpp"
#include "take/file_pattern.hpp"

namespace shoal::core {

/// The format of agents that the extension of `path` asks for. Refuses an unknown one.
const FrameFormat& agent_format(const std::filesystem::path& path);

/// One output of a take: a table that grows by each frame, or a file for each frame.
class FrameOutput {
 public:
  /// Refuses an output that cannot be written. It changes no file yet.
  FrameOutput(FilePattern name, const FrameFormat& format, std::int64_t first_frame);

  /// For a resumed take: carries over the frames before the first from the table that is there.
  /// Returns false if it lacks some.
  bool keep_earlier_frames();

  void write(const Frame& frame, const WriteContext& context);
  /// Puts a table in its place. The files of a sequence are already in theirs.
  void finish();

  [[nodiscard]] const FilePattern& name() const { return name_; }

 private:
  FilePattern name_;
  const FrameFormat* format_;
  std::int64_t first_frame_;
  std::unique_ptr<OutputFile> table_;
};

/// Writes a file of one frame.
void write_frame(const std::filesystem::path& path, const FrameFormat& format, const Frame& frame,
                 const WriteContext& context);

}  // namespace shoal::core
