#pragma once

#include <functional>

#include "run/outputs/file_pattern.hpp"
#include "run/outputs/output.hpp"

namespace shoal::core {

/// The files of an output that has one for each chosen frame.
class Sequence {
 public:
  /// Refuses a name that cannot be written.
  Sequence(FilePattern name, const Production& production);

  void go_on(const Resumption& resumption) const;
  [[nodiscard]] Claim claim(double bytes_each) const;

  /// The file to write for this frame, which follows the last.
  std::filesystem::path next(std::int64_t frame);
  /// The frame after the last that is written.
  [[nodiscard]] std::int64_t end() const { return end_; }
  /// Waits until the files so far are on the disk.
  void sync();

  /// With those from before a checkpoint, if they are there.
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
