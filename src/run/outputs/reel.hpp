#pragma once

#include "platform/draft.hpp"
#include "run/outputs/output.hpp"

namespace shoal::core {

/// The frames so far of an output that is one file for the whole take, in a draft that a
/// checkpoint can go on from.
class Reel {
 public:
  /// `kind` differs between any two reels whose frames may not follow each other.
  Reel(const std::filesystem::path& output, std::string kind, const Production& production);

  /// Returns whether it found the frames from before the checkpoint.
  bool go_on(const Resumption& resumption, Warnings& warnings);
  /// The same for an output that cannot be added to without them, which is refused if it is there.
  void go_on_or_refuse(const Resumption& resumption, Warnings& warnings);
  /// Refuses a draft that is there, as starting afresh would lose the frames in it.
  void require_no_draft() const;

  /// Whether this frame is new to it. Call once for each that is to be written.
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
