#pragma once

#include "platform/part_file.hpp"
#include "run/outputs/output.hpp"

namespace shoal::run {

/// The frames written so far to a single-file output, in a part file that a checkpoint can resume.
class FrameJournal {
 public:
  /// `kind` identifies the layout: journals of different kinds cannot continue each other. It is
  /// stored in checkpoints.
  FrameJournal(const std::filesystem::path& output, std::string kind, const OutputContext& context);

  /// Returns whether it found the frames from before the checkpoint.
  bool resume(const ResumeContext& resumed, Warnings& warnings);
  /// `resume` for a format that cannot be appended to. Refuses if the output exists but its journal
  /// does not.
  void resume_or_refuse(const ResumeContext& resumed, Warnings& warnings);
  /// Refuses an existing part file, since starting over would lose its frames.
  void require_no_part_file() const;

  /// Returns false if the journal already has this frame. Call once per frame to be written.
  bool accept_frame(std::int64_t frame);
  void save(Chunks& chunks);

  platform::PartFile part_file;

 private:
  [[nodiscard]] bool has_earlier_frames() const;

  std::filesystem::path output_;
  std::string kind_;
  const OutputContext& context_;
  std::int64_t next_frame_ = 0;
};

}  // namespace shoal::run
