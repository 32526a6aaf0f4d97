#pragma once

#include <filesystem>

#include "platform/byte_sink.hpp"
#include "platform/file_utils.hpp"

namespace shoal::platform {

/// An atomically written file. It is written under a temporary name, and replaces any older file
/// only on `commit`. A device or a pipe is written directly.
class OutputFile final : public ByteSink {
 public:
  /// What to do if the path names one of `input_files()`.
  enum class Inputs {
    kKeep,     ///< refuse to write
    kReplace,  ///< for saving a scene or a checkpoint over an earlier version
  };

  /// Throws `InputError` if the file cannot be created.
  explicit OutputFile(std::filesystem::path path, Inputs inputs = Inputs::kKeep);
  ~OutputFile() override;

  /// Throws InputError if `path` cannot be written. Leaves no file behind.
  static void check_writable(const std::filesystem::path& path);

  /// The file's path until `commit`, for another program to write to.
  [[nodiscard]] const std::filesystem::path& working_path() const {
    return temporary_.empty() ? path_ : temporary_;
  }
  /// While set, child processes inherit the file's lock.
  void share_lock(bool is_shared);

  /// Flushes and calls fsync, so that the data survives a power failure.
  void sync();
  void commit();

 private:
  void put(std::string_view bytes) override;

  std::filesystem::path path_;       ///< as the user gave it
  std::filesystem::path target_;     ///< with symlinks resolved
  std::filesystem::path temporary_;  ///< empty if there is none to delete
  FileHandle file_;
};

}  // namespace shoal::platform
