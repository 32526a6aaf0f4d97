#pragma once

#include "platform/draft.hpp"
#include "run/outputs/output.hpp"

namespace shoal::core {

/// The frames written so far to a single-file output, in a part file that a checkpoint can resume.
class Reel {
 public:
  /// `kind` identifies the layout: journals of different kinds cannot continue each other. It is
  /// stored in checkpoints.
  Reel(const std::filesystem::path& output, std::string kind, const Production& production);

  /// Returns whether it found the frames from before the checkpoint.
  bool go_on(const Resumption& resumption, Warnings& warnings);
  /// `resume` for a format that cannot be appended to. Refuses if the output exists but its journal
  /// does not.
  void go_on_or_refuse(const Resumption& resumption, Warnings& warnings);
  /// Refuses an existing part file, since starting over would lose its frames.
  void require_no_draft() const;

  /// Returns false if the journal already has this frame. Call once per frame to be written.
  bool admits(std::int64_t frame);
  void save(Notes& notes);

  Draft draft;

 private:
  [[nodiscard]] bool has_earlier_frames() const;

  std::filesystem::path output_;
  std::string kind_;
  const Production& production_;
  std::int64_t next_frame_ = 0;
};

}  // namespace shoal::core
