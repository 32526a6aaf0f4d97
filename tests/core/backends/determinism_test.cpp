// A scene and a seed give bit-identical results, however they are computed.
#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "api/native_host.hpp"
#include "core/cpu/simd.hpp"
#include "core/scene/scene_reader.hpp"
#include "io/checkpoint/checkpoint_file.hpp"
#include "io/scene_file.hpp"
#include "support/random_world.hpp"

namespace shoal::core::test {
namespace {

struct PinnedHash {
  std::string scene;
  std::uint64_t hash;
};

/// The other languages and platforms are held to the same file.
std::vector<PinnedHash> pinned_hashes() {
  std::vector<PinnedHash> pins;
  const auto document = nlohmann::json::parse(std::ifstream(fixture("pinned.json")));
  for (const auto& [scene, hash] : document.at("hashes").items())
    pins.push_back({scene, std::stoull(hash.get<std::string>(), nullptr, 16)});
  return pins;
}

/// State hashes after 1,000 steps. Changing one changes users' results, and needs a new version.
class PinnedRun : public ::testing::TestWithParam<PinnedHash> {
 protected:
  static constexpr std::size_t kSteps = 1000;

  static Scene scene() { return io::read_scene(fixture(GetParam().scene)); }
  static std::uint64_t hash_with(const Options& options) {
    const auto simulation = spawned(scene(), options);
    after_steps(*simulation, kSteps);
    return simulation->hash();
  }
};
INSTANTIATE_TEST_SUITE_P(, PinnedRun, ::testing::ValuesIn(pinned_hashes()),
                         [](const auto& test) { return std::to_string(test.index); });

TEST_P(PinnedRun, MatchesAtAnyThreadCount) {
  for (const int threads : {1, 3, 16}) {
    EXPECT_EQ(hash_with({.threads = threads}), GetParam().hash) << threads;
  }
}

TEST_P(PinnedRun, MatchesOnEachInstructionSet) {
  for (const std::string& simd : cpu::available_simd()) {
    EXPECT_EQ(hash_with({.simd = simd}), GetParam().hash) << simd;
  }
}

TEST_P(PinnedRun, MatchesAcrossAResume) {
  const ScratchDir folder;
  const auto first = spawned(scene(), {.threads = 3});
  after_steps(*first, kSteps / 2);
  io::write_checkpoint(folder / "half.shoal", *first, first->time());

  Checkpoint half = io::read_checkpoint(folder / "half.shoal");
  Simulation second(half.scene, {.threads = 1}, api::native_host());
  second.restore(half, 0, "half");
  after_steps(second, kSteps / 2);
  EXPECT_EQ(second.hash(), GetParam().hash);
  const Frame uninterrupted = after_steps(*first, kSteps / 2);
  EXPECT_EQ(after_steps(second, 0).orientation, uninterrupted.orientation);
  EXPECT_EQ(after_steps(second, 0).phase, uninterrupted.phase);
}

TEST(Determinism, HoldsInRandomWorldsOnEachInstructionSet) {
  for (std::uint32_t seed = 0; seed < test_size(100, 1000); ++seed) {
    const RandomWorld world(seed);
    std::vector<std::uint64_t> hashes;
    for (const std::string& simd : cpu::available_simd()) {
      const auto simulation = started(scene_of(world.toml), world.agents, {.simd = simd});
      after_steps(*simulation, 5);
      hashes.push_back(simulation->hash());
    }
    ASSERT_THAT(hashes, ::testing::Each(hashes[0])) << "seed " << seed << "\n" << world.toml;
  }
}

TEST(Determinism, HoldsForOrientationsOnEachInstructionSet) {
  std::vector<std::vector<Quat>> found;
  for (const std::string& simd : cpu::available_simd()) {
    found.push_back(
        after_steps(*spawned(io::read_scene(fixture("scene-v1-set.toml")), {.simd = simd}), 100)
            .orientation);
  }
  EXPECT_THAT(found, ::testing::Each(found[0]));
}

TEST(Determinism, HoldsWhenEveryPassIsSplitAmongThreads) {
  Scene scene = io::read_scene(fixture("scene-v1.toml"));
  scene.set("world.size", 60, "test");
  scene.set("species.fish.count", 40000, "test");
  scene.set("species.plankton.count", 40000, "test");
  scene.set("species.*.spawn.shape", "box", "test");
  std::vector<std::uint64_t> hashes;
  for (const int threads : {1, 3, 16}) {
    const auto simulation = spawned(scene, {.threads = threads});
    after_steps(*simulation, test_size(10, 100));
    hashes.push_back(simulation->hash());
  }
  EXPECT_THAT(hashes, ::testing::Each(hashes[0]));
}

TEST(Determinism, DoesNotDependOnTheOrderInWhichAgentsAreStored) {
  // On a lattice, many agents tie in x.
  std::vector<Agent> agents;
  for (int i = 0; i < 1000; ++i) {
    const std::div_t tens = std::div(i, 10);
    agents.push_back({0.2 * Vec3d(tens.rem, tens.quot % 10, std::div(i, 100).quot)});
  }
  const Scene scene = scene_of("species = [{ drag = 5 }]\nbehavior = [{ type = 'life' }]");
  const auto ordered = started(scene, agents);

  State state = ordered->state();
  for_each_array([](const ArrayInfo&, auto& column) { std::ranges::reverse(column); }, state);
  Simulation reversed(scene, {}, api::native_host());
  reversed.start(std::move(state));
  EXPECT_EQ(after_steps(reversed, 3).velocity, after_steps(*ordered, 3).velocity);
}

}  // namespace
}  // namespace shoal::core::test
