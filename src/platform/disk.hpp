#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

/// What the classes that write files share.
namespace shoal::core {

struct FileCloser {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using FileHandle = std::unique_ptr<std::FILE, FileCloser>;

/// A device, a pipe or an open stream, which renaming a file onto would replace.
bool is_stream(const std::filesystem::path& path);

/// The file that writing `path` is to replace, with links followed. Refuses a folder, and a file
/// that may not be changed.
std::filesystem::path target_of(const std::filesystem::path& path);

/// Opens a file as it is, or creates it, and locks it until it is closed. Null on a failure, with
/// `errno` at `EWOULDBLOCK` if another holds the lock. A lock dies with its process.
FileHandle open_locked(const std::filesystem::path& path);

/// Puts an open file in the place of `target`, whose permissions it takes, and closes it.
[[nodiscard]] bool replace_with(FileHandle file, const std::filesystem::path& from,
                                const std::filesystem::path& target);

/// These give the reason that `errno` holds: the first as `InputError`, the second as `Error`.
[[noreturn]] void refuse_to_write(const std::filesystem::path& path);
[[noreturn]] void fail_to_write(const std::filesystem::path& path);

/// Waits until a file that is closed is on the disk, if it is there at all.
void sync_file(const std::filesystem::path& path);

}  // namespace shoal::core
