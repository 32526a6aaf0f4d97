#pragma once

#include <compare>
#include <functional>

#include "run/outputs/file_pattern.hpp"
#include "run/outputs/output.hpp"

namespace shoal::run {

/// The numbered files of an output that writes one per selected frame.
class FileSequence {
 public:
  struct FileHash {
    std::int64_t frame;
    std::uint64_t hash;

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the comparison with 0.
    friend auto operator<=>(const FileHash&, const FileHash&) = default;
  };

  /// Refuses a name that cannot be written.
  FileSequence(FilePattern name, const OutputContext& context);

  /// Refuses an earlier file that is not the one this run wrote, and warns of missing ones.
  void resume(const ResumeContext& resumed, Warnings& warnings);
  [[nodiscard]] DiskNeed disk_need(double bytes_each) const;

  /// The path for this frame. Frames must come in order.
  std::filesystem::path next(std::int64_t frame);
  /// One past the last frame written.
  [[nodiscard]] std::int64_t end() const { return end_; }
  /// Syncs the files written so far to disk, and adds a hash of each for `resume`.
  void save(Chunks& chunks);

  /// Includes files from before a checkpoint, if they still exist.
  void for_each_written(
      const std::function<void(std::int64_t, const std::filesystem::path&)>& visit) const;
  /// Names the files that match the name, and that this run neither wrote nor continued.
  void warn_stale_files(Warnings& warnings) const;

 private:
  [[nodiscard]] std::filesystem::path at(std::int64_t frame) const {
    return name_.at(selection_.space().frame_number(frame));
  }

  [[nodiscard]] std::string chunk_name() const;
  /// Such as "frames 3, 10 to 19 and 40".
  [[nodiscard]] std::string list_frames(const std::vector<std::int64_t>& frames) const;

  FilePattern name_;
  const OutputContext& context_;
  const OutputSelection& selection_;
  std::int64_t synced_;
  std::int64_t end_;
  std::vector<FileHash> hashes_;  ///< of the frames before `synced_`
};

}  // namespace shoal::run
