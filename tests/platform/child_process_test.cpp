#include "platform/child_process.hpp"

#include <csignal>

#include "support/support.hpp"

namespace shoal::core::test {
namespace {

TEST(ChildProcess, AnExitStatusThatIsLostIsNoSuccess) {
  EXPECT_EQ(platform::ChildProcess({"true"}).finish(), "");
  EXPECT_EQ(platform::ChildProcess({"false"}).finish(), "it returned 1");

  const auto handler = std::signal(SIGCHLD, SIG_IGN);
  EXPECT_THAT(platform::ChildProcess({"false"}).finish(), HasSubstr("exit status is lost"));
  static_cast<void>(std::signal(SIGCHLD, handler));
}

}  // namespace
}  // namespace shoal::core::test
