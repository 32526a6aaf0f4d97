#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/sim/simulation.hpp"

namespace shoal::core::test {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// `full` under `scripts/test --full`, else `plain`.
std::size_t test_size(std::size_t plain, std::size_t full);

/// Parses TOML as the file "test.toml", and applies PATH=VALUE assignments.
Scene scene_of(const std::string& toml, const std::vector<std::string>& assignments = {});

struct Agent {
  Vec3d position;
  Vec3d velocity;
  SpeciesId species = 0;
};

/// Ids follow the order of the list.
State state_of(const std::vector<Agent>& agents, int dimensions);

/// Starts a simulation with the scene's own agents, or with the given ones.
std::unique_ptr<Simulation> spawned(Scene scene, const Options& options = {});
std::unique_ptr<Simulation> started(Scene scene, const std::vector<Agent>& agents,
                                    const Options& options = {});

/// The agents after some more steps.
Frame after_steps(Simulation& simulation, std::size_t steps);

/// The message of the `InputError` that `action` throws, or "" if it throws none.
std::string refusal(const std::function<void()>& action);

::testing::AssertionResult near(Vec3 actual, Vec3d expected, double tolerance);

/// A suite that runs once on each back end.
class OnEachBackend : public ::testing::TestWithParam<std::string> {
 protected:
  static Options options() { return {.backend = GetParam()}; }
  /// Also divides the size on `gpu`, which may be a slow software driver.
  static std::size_t test_size(std::size_t plain, std::size_t full, std::size_t gpu_divisor = 1) {
    return test::test_size(plain, full) / (GetParam() == "gpu" ? gpu_divisor : 1);
  }

  /// For runs of thousands of steps, which `gpu` takes only under `scripts/test --full`.
  static bool skips_long_runs() { return GetParam() == "gpu" && test::test_size(0, 1) == 0; }

  /// These agents after some steps.
  static Frame run(const Scene& scene, const std::vector<Agent>& agents, std::size_t steps = 1);
  /// Their change in velocity over one step, divided by the time step.
  static std::vector<Vec3> accelerations(const Scene& scene, const std::vector<Agent>& agents);
};

inline auto every_backend() { return ::testing::Values("cpu", "gpu", "reference"); }
inline auto fast_backends() { return ::testing::Values("cpu", "gpu"); }
inline std::string backend_name(const ::testing::TestParamInfo<std::string>& test) {
  return test.param;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name of a type.
#define SHOAL_ON_EACH_BACKEND(Suite) \
  using Suite = OnEachBackend;       \
  INSTANTIATE_TEST_SUITE_P(, Suite, every_backend(), backend_name)
#define SHOAL_ON_FAST_BACKENDS(Suite) \
  using Suite = OnEachBackend;        \
  INSTANTIATE_TEST_SUITE_P(, Suite, fast_backends(), backend_name)
// NOLINTEND(bugprone-macro-parentheses)

/// A temporary folder that is deleted with its contents.
class ScratchDir {
 public:
  ScratchDir();
  ScratchDir(const ScratchDir&) = delete;
  ScratchDir& operator=(const ScratchDir&) = delete;
  ~ScratchDir();

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
  [[nodiscard]] std::filesystem::path write(const std::string& name,
                                            const std::string& bytes) const;
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  std::filesystem::path path_;
};

std::string contents(const std::filesystem::path& file);
std::filesystem::path fixture(const std::string& name);

/// A third-party file that is not part of the project. Empty if it is missing.
std::filesystem::path test_data(const std::string& name);
inline constexpr const char* kNoTestData = "needs third-party files; set SHOAL_TEST_DATA";

/// Steps to one of the scene's frames, and returns it in host memory.
Frame at_frame(Simulation& simulation, std::int64_t number);

}  // namespace shoal::core::test
