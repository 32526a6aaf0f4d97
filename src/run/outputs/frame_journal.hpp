#pragma once

#include "platform/part_file.hpp"
#include "run/outputs/output.hpp"

namespace shoal::run {

/// The frames written so far to a single-file output, in a part file that a checkpoint can resume.
class FrameJournal {
 public:
  enum class Content {
    kRecords,         ///< one for each selected frame, from which the output is made at the end
    kRows,            ///< the output's own text, in which each row starts with its frame's number
    kRowsOfAllFrames  ///< the same, whatever the selection
  };

  /// `kind` identifies the layout: journals of different kinds cannot continue each other. It is
  /// stored in checkpoints.
  FrameJournal(const std::filesystem::path& output, std::string kind, const OutputContext& context,
               Content content = Content::kRecords);

  /// Returns whether it found the frames from before the checkpoint. Refuses an existing output
  /// that is not known to be of this run, or that has later frames than this run will write.
  bool resume(const ResumeContext& resumed, Warnings& warnings);
  /// False, with a warning, if the run has stopped short of frames that the existing output has.
  bool may_replace_output(Warnings& warnings) const;

  /// Returns false if the journal already has this frame. Call once per frame to be written.
  bool accept_frame(std::int64_t frame);
  void save(Chunks& chunks);
  /// How many columns at the end of a table of measurements it was begun without.
  [[nodiscard]] std::size_t added_columns() const { return added_columns_; }

  platform::PartFile part_file;

 private:
  bool adopt_bookmark(const Chunks& chunks);
  [[nodiscard]] std::int64_t next_wanted(std::int64_t frame) const;
  [[nodiscard]] std::int64_t find_last_frame_of_output() const;
  void require_no_unknown_frames() const;

  std::filesystem::path output_;
  std::string kind_;
  const OutputContext& context_;
  Content content_;
  std::size_t added_columns_ = 0;
  std::int64_t next_frame_ = 0;
  std::int64_t last_frame_of_output_ = -1;  ///< if it is known to be of this run
};

}  // namespace shoal::run
