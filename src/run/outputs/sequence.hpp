#pragma once

#include <functional>

#include "run/outputs/file_pattern.hpp"
#include "run/outputs/output.hpp"

namespace shoal::core {

/// The numbered files of an output that writes one per selected frame.
class Sequence {
 public:
  /// Refuses a name that cannot be written.
  Sequence(FilePattern name, const Production& production);

  void go_on(const Resumption& resumption) const;
  [[nodiscard]] Claim claim(double bytes_each) const;

  /// The path for this frame. Frames must come in order.
  std::filesystem::path next(std::int64_t frame);
  /// One past the last frame written.
  [[nodiscard]] std::int64_t end() const { return end_; }
  /// Syncs the files written so far to disk.
  void sync();

  /// Includes files from before a checkpoint, if they still exist.
  void for_each_so_far(
      const std::function<void(std::int64_t, const std::filesystem::path&)>& visit) const;
  void warn_of_leftovers(Warnings& warnings) const;

 private:
  [[nodiscard]] std::filesystem::path at(std::int64_t frame) const {
    return name_.at(selection_.convention().number(frame));
  }

  FilePattern name_;
  const Production& production_;
  const Selection& selection_;
  std::int64_t synced_;
  std::int64_t end_;
};

}  // namespace shoal::core
