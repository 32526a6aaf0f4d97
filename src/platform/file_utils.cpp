#include "platform/file_utils.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <system_error>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/hash.hpp"
#include "platform/input_file.hpp"

namespace shoal::platform {

namespace fs = std::filesystem;

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored) || path == "/dev/stdout" || path == "/dev/stderr" ||
         path.parent_path() == "/dev/fd";
}

fs::path resolve_output_path(const fs::path& path) {
  std::error_code error;
  fs::path target = fs::weakly_canonical(path, error);
  if (std::error_code ignored;
      error || !target.has_filename() || fs::is_directory(target, ignored)) {
    errno = error ? error.value() : EISDIR;
    throw_unwritable(path);
  }
  if (fs::exists(target, error) && access(target.c_str(), W_OK) != 0) throw_unwritable(path);
  return target;
}

FileHandle open_locked(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
  if (descriptor < 0) return nullptr;
  FileHandle file(fdopen(descriptor, "r+b"));
  if (!file) {
    const int reason = errno;
    close(descriptor);
    errno = reason;
    return nullptr;
  }
  // Some network drives have no locks, which is no reason to fail.
  const bool is_busy = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  // The previous lock holder may have renamed the file between our open and flock.
  struct stat opened {};
  struct stat named {};
  if (!is_busy && fstat(descriptor, &opened) == 0 && stat(path.c_str(), &named) == 0 &&
      opened.st_ino == named.st_ino) {
    return file;
  }
  file.reset();
  errno = EWOULDBLOCK;
  return nullptr;
}

bool replace_with(FileHandle file, const fs::path& from, const fs::path& target) {
  std::error_code error;
  if (const fs::file_status old = fs::status(target, error); !error) {
    fs::permissions(from, old.permissions(), error);
  }
  const bool replaces_input = is_input_file(target);
  // Network drives report write errors on close. Closing a duplicate descriptor keeps the lock.
  if (std::fflush(file.get()) != 0 || close(dup(fileno(file.get()))) != 0 ||
      std::rename(from.c_str(), target.c_str()) != 0) {
    return false;
  }
  if (!replaces_input) record_output(target);
  return true;
}

void refuse_overwrite(const fs::path& output, const fs::path& input) {
  refuse(output.string(), "this would overwrite the input {}; choose another name", input.string());
}

void throw_unwritable(const fs::path& path) {
  const int reason = errno;
  refuse(path.string(), "cannot be written ({}); {}", std::generic_category().message(reason),
         reason == ENOENT ? "create its folder first" : "choose another name or folder");
}

void throw_write_failed(const fs::path& path) {
  if (errno == EPIPE) throw Error(path.string() + ": writing failed, as its reader has closed it");
  const std::string reason = std::generic_category().message(errno);
  throw Error(fmt::format("{}: writing failed ({}); any earlier file of this name is unchanged",
                          path.string(), reason));
}

std::optional<std::uint64_t> device_of(const fs::path& folder) {
  struct stat status {};
  return stat(folder.c_str(), &status) == 0 ? std::optional<std::uint64_t>(status.st_dev)
                                            : std::nullopt;
}

std::uint64_t hash_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  Hasher hasher;
  std::vector<char> block(1U << 16U);
  while (file.read(block.data(), std::ssize(block)).gcount() > 0)
    hasher.add(block.data(), file.gcount());
  return hasher.value();
}

void sync_file(const fs::path& path) {
  if (is_stream(path)) return;
  const FileHandle file(std::fopen(path.c_str(), "rbe"));
  if (file && fsync(fileno(file.get())) != 0) throw_write_failed(path);
}

}  // namespace shoal::platform
