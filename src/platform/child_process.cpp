#include "platform/child_process.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

namespace shoal::platform {
namespace {

/// Returns an errno value, or 0 on success.
int spawn(pid_t& pid, std::vector<std::string>& command, int input, int output) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(),
                         [](std::string& argument) { return argument.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error =
      posix_spawnp(&pid, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

ChildProcess::ChildProcess(std::vector<std::string> command)
    : output_(std::tmpfile(), std::fclose) {
  // A socket, unlike a pipe, can be written to without the risk of SIGPIPE.
  std::array<int, 2> ends{};
  if (!output_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category());
  }
  const int error = spawn(pid_, command, ends[1], fileno(output_.get()));
  close(ends[1]);
  input_ = ends[0];
  if (error == 0) return;
  close(input_);
  throw std::system_error(error, std::generic_category());
}

ChildProcess::~ChildProcess() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  close(input_);
  waitpid(pid_, nullptr, 0);
}

bool ChildProcess::write_input(std::span<const std::uint8_t> bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    bytes = bytes.subspan(std::max<ssize_t>(sent, 0));
  }
  return true;
}

std::string ChildProcess::finish() {
  close(input_);
  int status = 0;
  pid_t waited = 0;
  while ((waited = waitpid(pid_, &status, 0)) < 0 && errno == EINTR) continue;
  const int wait_error = errno;
  pid_ = 0;

  std::array<char, 300> line{};
  if (std::fseek(output_.get(), 0, SEEK_SET) != 0 ||
      std::fgets(line.data(), line.size(), output_.get()) == nullptr) {
    line[0] = '\0';
  }
  std::string message(line.data(), std::string_view(line.data()).find_last_not_of("\r\n") + 1);
  if (waited < 0 && message.empty()) {
    return fmt::format("its exit status is lost ({}), as when SIGCHLD is ignored",
                       std::generic_category().message(wait_error));
  }
  if (WIFSIGNALED(status)) return fmt::format("it was ended by signal {}", WTERMSIG(status));
  // The child may report an error, such as a full disk, and still exit with 0.
  if (!message.empty() || WEXITSTATUS(status) == 0) return message;
  return fmt::format("it returned {}", WEXITSTATUS(status));
}

}  // namespace shoal::platform
