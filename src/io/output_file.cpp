#include "io/output_file.hpp"

#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <system_error>
#include <utility>

#include "base/error.hpp"

namespace shoal::core {
namespace {

namespace fs = std::filesystem;

/// Renaming a file onto one of these would replace the device, or the link to an open stream.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored) || path == "/dev/stdout" || path == "/dev/stderr" ||
         path.parent_path() == "/dev/fd";
}

[[noreturn]] void refuse_to_write(const fs::path& path, std::error_code reason) {
  const bool no_folder = reason == std::errc::no_such_file_or_directory;
  refuse(path.string(), "cannot be written ({}); {}", reason.message(),
         no_folder ? "create its folder first" : "choose another name or folder");
}

std::error_code last_error() { return {errno, std::generic_category()}; }

}  // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  if (is_stream(path_)) {
    file_ = std::fopen(path_.c_str(), "ab");
    if (file_ == nullptr) refuse_to_write(path_, last_error());
    return;
  }
  std::error_code error;
  target_ = fs::weakly_canonical(path_, error);
  if (error) refuse_to_write(path_, error);
  if (!target_.has_filename() || fs::is_directory(target_, error)) {
    refuse_to_write(path_, std::make_error_code(std::errc::is_a_directory));
  }
  const bool replaces = fs::exists(target_, error);
  if (replaces && access(target_.c_str(), W_OK) != 0) refuse_to_write(path_, last_error());

  static std::atomic<unsigned> serial = 0;
  do {
    temporary_ = target_.parent_path() / fmt::format(".shoal-{}-{}.tmp", getpid(), serial++);
    file_ = std::fopen(temporary_.c_str(), "wbx");
  } while (file_ == nullptr && errno == EEXIST);
  if (file_ == nullptr) refuse_to_write(path_, last_error());
  if (replaces) fs::permissions(temporary_, fs::status(target_, error).permissions(), error);
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) static_cast<void>(std::fclose(file_));
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void OutputFile::probe(const fs::path& path) {
  if (is_stream(path)) return;  // closing a pipe would end it
  const OutputFile file(path);
}

void OutputFile::write(const void* data, std::size_t size) {
  if (size > 0 && std::fwrite(data, 1, size, file_) != size) fail();
}

void OutputFile::sync() {
  if (std::fflush(file_) != 0 || (!temporary_.empty() && fsync(fileno(file_)) != 0)) fail();
}

void OutputFile::commit() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
}

void OutputFile::fail() const {
  throw Error(fmt::format("{}: writing failed ({}); any earlier file of this name is unchanged",
                          path_.string(), last_error().message()));
}

}  // namespace shoal::core
