#pragma once

#include <sys/types.h>

#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "layers.hpp"

namespace shoal::platform {

/// A subprocess fed through its standard input. It is started without a shell and in its own
/// process group, so Ctrl-C does not reach it and it can finish its input.
class ChildProcess {
 public:
  /// Searches PATH for `command[0]`. Throws `std::system_error` if it cannot be started.
  explicit ChildProcess(std::vector<std::string> command);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  /// Kills the child unless `finish` was called.
  ~ChildProcess();

  /// Returns false if the child has stopped reading.
  [[nodiscard]] bool write_input(std::span<const std::uint8_t> bytes) const;
  /// Closes the child's input and waits for it. Returns the reason for failure, or "" on success.
  std::string finish();

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> output_;
  int input_ = -1;
  pid_t pid_ = 0;
};

}  // namespace shoal::platform
