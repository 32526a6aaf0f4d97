#pragma once

#include <functional>

#include "run/outputs/file_pattern.hpp"
#include "run/outputs/output.hpp"

namespace shoal::run {

/// The numbered files of an output that writes one per selected frame.
class FileSequence {
 public:
  /// Refuses a name that cannot be written.
  FileSequence(FilePattern name, const OutputContext& context);

  void resume(const ResumeContext& resumed) const;
  [[nodiscard]] DiskNeed disk_need(double bytes_each) const;

  /// The path for this frame. Frames must come in order.
  std::filesystem::path next(std::int64_t frame);
  /// One past the last frame written.
  [[nodiscard]] std::int64_t end() const { return end_; }
  /// Syncs the files written so far to disk.
  void sync();

  /// Includes files from before a checkpoint, if they still exist.
  void for_each_written(
      const std::function<void(std::int64_t, const std::filesystem::path&)>& visit) const;
  void warn_stale_files(Warnings& warnings) const;

 private:
  [[nodiscard]] std::filesystem::path at(std::int64_t frame) const {
    return name_.at(selection_.space().frame_number(frame));
  }

  FilePattern name_;
  const OutputContext& context_;
  const OutputSelection& selection_;
  std::int64_t synced_;
  std::int64_t end_;
};

}  // namespace shoal::run
