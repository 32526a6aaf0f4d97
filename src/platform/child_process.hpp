#pragma once

#include <sys/types.h>

#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace shoal::core {

/// A subprocess fed through its standard input. It is started without a shell and in its own
/// process group, so Ctrl-C does not reach it and it can finish its input.
class ChildProcess {
 public:
  /// Searches PATH for `command[0]`. Throws `std::system_error` if it cannot be started.
  explicit ChildProcess(std::vector<std::string> words);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  /// Kills the child unless `finish` was called.
  ~ChildProcess();

  /// Returns false if the child has stopped reading.
  [[nodiscard]] bool feed(std::span<const std::uint8_t> bytes) const;
  /// Closes the child's input and waits for it. Returns the reason for failure, or "" on success.
  std::string finish();

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> messages_;
  int input_ = -1;
  pid_t id_ = 0;
};

}  // namespace shoal::core
