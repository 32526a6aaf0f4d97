#pragma once

#include <sys/types.h>

#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace shoal::core {

/// Another program, fed through its standard input. No shell reads its arguments, and Ctrl-C does
/// not reach it, so that it can finish what it has been given.
class ChildProcess {
 public:
  /// Looks for the first word on the PATH. Throws `std::system_error` if it cannot be started.
  explicit ChildProcess(std::vector<std::string> words);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  /// Kills it, unless it has finished.
  ~ChildProcess();

  /// Returns false if it has stopped reading.
  [[nodiscard]] bool feed(std::span<const std::uint8_t> bytes) const;
  /// Ends its input and waits for it. Returns why it failed, or nothing.
  std::string finish();

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> messages_;
  int input_ = -1;
  pid_t id_ = 0;
};

}  // namespace shoal::core
