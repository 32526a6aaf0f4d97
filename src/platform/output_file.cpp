#include "platform/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "platform/input_file.hpp"

namespace shoal::platform {

namespace fs = std::filesystem;

OutputFile::OutputFile(fs::path path, Inputs inputs) : path_(std::move(path)) {
  if (is_stream(path_)) {
    file_.reset(std::fopen(path_.c_str(), "abe"));
    if (!file_) throw_unwritable(path_);
    return;
  }
  target_ = resolve_output_path(path_);
  if (inputs == Inputs::kKeep && is_input_file(target_)) refuse_overwrite(path_, target_);
  // The name is derived from the target's, so the next run reuses a killed run's leftover file.
  const std::size_t stem = std::hash<std::string>()(target_.filename().string());
  for (std::size_t serial = 0; !file_; ++serial) {
    temporary_ = target_.parent_path() / fmt::format(".shoal-{:x}.tmp", stem + serial);
    file_ = open_locked(temporary_);
    if (!file_ && errno != EWOULDBLOCK) throw_unwritable(path_);
  }
  if (ftruncate(fileno(file_.get()), 0) != 0) throw_unwritable(path_);
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void OutputFile::check_writable(const fs::path& path) {
  if (is_stream(path)) return;  // closing a pipe would end it
  const OutputFile file(path, Inputs::kReplace);
}

void OutputFile::share_lock(bool is_shared) {
  fcntl(fileno(file_.get()), F_SETFD, is_shared ? 0 : FD_CLOEXEC);
}

void OutputFile::put(std::string_view bytes) {
  if (std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) != 1) throw_write_failed(path_);
}

void OutputFile::sync() {
  if (std::fflush(file_.get()) != 0 || (!temporary_.empty() && fsync(fileno(file_.get())) != 0)) {
    throw_write_failed(path_);
  }
}

void OutputFile::commit() {
  const bool is_done = temporary_.empty() ? std::fclose(file_.release()) == 0
                                          : replace_with(std::move(file_), temporary_, target_);
  if (!is_done) throw_write_failed(path_);
  temporary_.clear();
}

}  // namespace shoal::platform
