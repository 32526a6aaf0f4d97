#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace shoal::core {

/// A file that appears whole or not at all. It is written under a temporary name, and takes the
/// place of any older file only on `commit`. A device or a pipe is written directly.
class OutputFile {
 public:
  /// Throws `InputError` if the file cannot be created.
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Refuses a path that could not be written, and leaves nothing behind.
  static void probe(const std::filesystem::path& path);

  /// Where it is until `commit`, for another program to write to.
  [[nodiscard]] const std::filesystem::path& working_path() const {
    return temporary_.empty() ? path_ : temporary_;
  }

  void write(const void* data, std::size_t size);
  void write(std::string_view text) { write(text.data(), text.size()); }

  /// Waits until what was written is on the disk, so that it would survive a power cut.
  void sync();
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;       ///< as the user gave it
  std::filesystem::path target_;     ///< with links followed
  std::filesystem::path temporary_;  ///< empty if there is none to clear away
  std::FILE* file_ = nullptr;
};

}  // namespace shoal::core
