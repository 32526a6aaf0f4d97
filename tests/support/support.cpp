#include "support/support.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "api/native_host.hpp"
#include "core/scene/overrides.hpp"
#include "core/scene/scene_reader.hpp"
#include "shoal/error.hpp"

namespace shoal::core::test {

namespace fs = std::filesystem;

std::size_t test_size(std::size_t plain, std::size_t full) {
  return std::getenv("SHOAL_TEST_FULL") != nullptr ? full : plain;
}

Scene scene_of(const std::string& toml, const std::vector<std::string>& assignments) {
  Scene scene = parse_scene(toml, "test.toml");
  apply({.assignments = assignments}, scene);
  return scene;
}

State state_of(const std::vector<Agent>& agents, int dimensions) {
  State state(dimensions, agents.size());
  for (std::uint32_t i = 0; i < agents.size(); ++i) {
    state.id[i] = i;
    state.species[i] = agents[i].species;
    state.position.set(i, agents[i].position);
    state.velocity.set(i, agents[i].velocity);
  }
  return state;
}

std::unique_ptr<Simulation> spawned(Scene scene, const Options& options) {
  auto simulation = std::make_unique<Simulation>(std::move(scene), options, api::native_host());
  simulation->start();
  return simulation;
}

std::unique_ptr<Simulation> started(Scene scene, const std::vector<Agent>& agents,
                                    const Options& options) {
  auto simulation = std::make_unique<Simulation>(std::move(scene), options, api::native_host());
  simulation->start(state_of(agents, simulation->model().world.dimensions));
  return simulation;
}

Frame after_steps(Simulation& simulation, std::size_t steps) {
  simulation.run(static_cast<std::int64_t>(steps));
  Frame frame;
  capture(simulation.state(), simulation.model(), simulation.workers(), frame);
  return frame;
}

std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

::testing::AssertionResult near(Vec3 actual, Vec3d expected, double tolerance) {
  if (length(to_vec3d(actual) - expected) <= tolerance) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure()
         << "(" << actual.x << ", " << actual.y << ", " << actual.z << ") is not near ("
         << expected.x << ", " << expected.y << ", " << expected.z << ")";
}

Frame OnEachBackend::run(const Scene& scene, const std::vector<Agent>& agents, std::size_t steps) {
  return after_steps(*started(scene, agents, options()), steps);
}

std::vector<Vec3> OnEachBackend::accelerations(const Scene& scene,
                                               const std::vector<Agent>& agents) {
  const double dt = scene.time().number(keys_of<TimeKeys>().step);
  std::vector<Vec3> result = run(scene, agents).velocity;
  for (std::size_t i = 0; i < agents.size(); ++i) {
    result[i] = to_vec3((1 / dt) * (to_vec3d(result[i]) - agents[i].velocity));
  }
  return result;
}

ScratchDir::ScratchDir() {
  std::string pattern = (fs::temp_directory_path() / "shoal-test-XXXXXX").string();
  path_ = mkdtemp(pattern.data());
}

ScratchDir::~ScratchDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path ScratchDir::write(const std::string& name, const std::string& bytes) const {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

std::vector<std::string> ScratchDir::names() const {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(path_)) names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

std::string contents(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

fs::path fixture(const std::string& name) { return fs::path(SHOAL_FIXTURES) / name; }

fs::path test_data(const std::string& name) {
  const char* folder = std::getenv("SHOAL_TEST_DATA");
  const fs::path file = (folder != nullptr ? folder : fixture("../../../shared/data")) / name;
  return fs::exists(file) ? fs::canonical(file) : fs::path();
}

Frame at_frame(Simulation& simulation, std::int64_t number) {
  Frame frame;
  simulation.clock().run_to(number, frame);
  fetch_in_place(frame, simulation.model(), simulation.workers());
  return frame;
}

}  // namespace shoal::core::test
