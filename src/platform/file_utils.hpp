#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "layers.hpp"

/// POSIX helpers shared by the classes that write files.
namespace shoal::platform {

struct FileCloser {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using FileHandle = std::unique_ptr<std::FILE, FileCloser>;

/// Whether `path` is a device, pipe or open stream, which must not be replaced by a rename.
bool is_stream(const std::filesystem::path& path);

/// The file that writing `path` would replace, with symlinks resolved. Throws InputError for a
/// folder or a read-only file.
std::filesystem::path resolve_output_path(const std::filesystem::path& path);

/// Opens or creates a file without truncating it, and locks it until it is closed or the process
/// ends. Returns null on failure, with `errno` set to `EWOULDBLOCK` if the lock is already held.
FileHandle open_locked(const std::filesystem::path& path);

/// Renames the open file `from` over `target`, keeping the target's permissions, and closes it.
[[nodiscard]] bool replace_with(FileHandle file, const std::filesystem::path& from,
                                const std::filesystem::path& target);

[[noreturn]] void refuse_overwrite(const std::filesystem::path& output,
                                   const std::filesystem::path& input);

/// These report `errno`: the first throws `InputError`, the second `Error`.
[[noreturn]] void throw_unwritable(const std::filesystem::path& path);
[[noreturn]] void throw_write_failed(const std::filesystem::path& path);

/// Identifies the disk that a folder is on. Empty if the folder cannot be examined.
std::optional<std::uint64_t> device_of(const std::filesystem::path& folder);

/// The XXH3 of a file's bytes, or of as many as can be read.
std::uint64_t hash_file(const std::filesystem::path& path);

/// Calls fsync on a closed file, if it exists.
void sync_file(const std::filesystem::path& path);

}  // namespace shoal::platform
