#pragma once

#include <filesystem>

#include "platform/byte_sink.hpp"
#include "platform/disk.hpp"

namespace shoal::core {

/// A file that appears whole or not at all. It is written under a temporary name, and takes the
/// place of any older file only on `commit`. A device or a pipe is written directly.
class OutputFile final : public ByteSink {
 public:
  /// Throws `InputError` if the file cannot be created.
  explicit OutputFile(std::filesystem::path path);
  ~OutputFile() override;

  /// Refuses a path that could not be written, and leaves nothing behind.
  static void probe(const std::filesystem::path& path);

  /// Where it is until `commit`, for another program to write to.
  [[nodiscard]] const std::filesystem::path& working_path() const {
    return temporary_.empty() ? path_ : temporary_;
  }
  /// Passes its lock on to the programs that are started while this is set.
  void share_lock(bool is_shared);

  /// Waits until what was written is on the disk, so that it would survive a power cut.
  void sync();
  void commit();

 private:
  void put(std::string_view bytes) override;

  std::filesystem::path path_;       ///< as the user gave it
  std::filesystem::path target_;     ///< with links followed
  std::filesystem::path temporary_;  ///< empty if there is none to clear away
  FileHandle file_;
};

}  // namespace shoal::core
