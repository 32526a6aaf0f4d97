// Parts specific to the gpu back end: its sort, step queue, rounds and snapshots.
#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "api/native_host.hpp"
#include "core/scene/overrides.hpp"
#include "core/scene/scene_reader.hpp"
#include "gpu/backend/radix_sorter.hpp"
#include "gpu/backend/vulkan_backend.hpp"
#include "io/file_loader.hpp"
#include "io/scene_file.hpp"
#include "render/frame_renderer.hpp"
#include "render/picture.hpp"
#include "shoal/error.hpp"
#include "support/agreement.hpp"

namespace shoal::core::test {
namespace {

Options on_gpu() { return {.backend = "gpu"}; }

const gpu::Device& best_device() { return gpu::Device::open("", gpu::DeviceUse::kCompute); }

TEST(GpuSort, EqualsTheStandardStableSort) {
  using Item = std::array<std::uint32_t, 2>;
  gpu::backend::Dispatcher dispatcher(best_device());
  std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): a test must repeat
  // They are sorted together, though they differ in their numbers of tiles and of digits.
  const std::vector<std::pair<word, word>> cases = {
      {1, 8}, {255, 3}, {1000, 32}, {2049, 32}, {600'001, 17}};
  std::vector<gpu::backend::RadixSorter> sorters(cases.size());
  std::vector<std::vector<Item>> lists;
  for (const auto& [count, bits] : cases) {
    gpu::backend::RadixSorter& sorter = sorters[lists.size()];
    std::vector<Item>& items = lists.emplace_back(count);
    for (std::uint32_t i = 0; i < count; ++i)
      items[i] = {static_cast<word>(random()) >> (32 - bits), i};
    // The host's bound exceeds the device's count, as it does after agents have died.
    sorter.start(dispatcher, dispatcher.put(std::array{count}), count + 3000, 0, bits);
    dispatcher.commands().upload(sorter.items(), items);
  }
  gpu::backend::RadixSorter::sort(dispatcher, sorters);
  for (std::size_t k = 0; k < lists.size(); ++k) {
    const std::span sorted =
        dispatcher.commands().download<Item>(sorters[k].items(), lists[k].size());
    dispatcher.finish();
    std::ranges::stable_sort(lists[k], {}, [](Item item) { return item[0]; });
    EXPECT_TRUE(std::ranges::equal(sorted, lists[k])) << k;
  }
}

TEST(GpuMemory, ManyBuffersShareAFewAllocationsAndDoNotOverlap) {
  const std::size_t before = best_device().counts().allocations;
  {
    std::vector<gpu::Buffer> buffers(5000);
    for (std::size_t k = 0; k < buffers.size(); ++k) buffers[k] = {best_device(), k % 3 * 1000};
    for (std::size_t k = 0; k < buffers.size(); k += 2) buffers[k] = {best_device(), k * k % 2800};
    std::ranges::sort(buffers, {}, &gpu::Buffer::address);
    for (std::size_t k = 1; k < buffers.size(); ++k)
      ASSERT_LE(buffers[k - 1].address() + buffers[k - 1].size(), buffers[k].address());
    EXPECT_LT(best_device().counts().allocations, before + 20);
  }
  EXPECT_EQ(best_device().counts().allocations, before);
}

TEST(GpuWork, AStepOfABuiltInSceneIsAFewDispatches) {
  for (const char* name : {"murmuration", "reef", "bench-repel-2d"}) {
    Scene scene = api::load_scene(name);
    apply({.assignments = {"time.warmup=0"}}, scene);
    const auto simulation = spawned(scene, on_gpu());
    const std::uint64_t before = best_device().counts().dispatches;
    simulation->step();
    EXPECT_LE(best_device().counts().dispatches - before, 25) << name;
  }
}

TEST(GpuWork, AFlockExaminesLittleMoreThanThreeTimesItsNeighbors) {
  const auto simulation = spawned(api::load_scene("bench-flock-3d"), on_gpu());
  simulation->step();
  // The rows that a unit sphere touches hold 12.5 units of volume, or 89 agents, within its reach.
  EXPECT_THAT(simulation->backend().pairs_examined() / 100'000,
              ::testing::AllOf(::testing::Ge(89), ::testing::Le(100)));
}

TEST(GpuWork, ADrawnFrameWaitsForStepsCameraInstancesAndPixels) {
  const auto simulation = spawned(scene_of(R"(
    time = { step = 0.05, fps = 10 }
    species = [{ count = 2000, min_speed = 1 }])"),
                                  on_gpu());
  render::FrameRenderer renderer(*simulation, io::file_loader(), {64, 64});
  std::uint64_t before = 0;
  for (int number = 0; number <= 10; ++number) {
    before = best_device().counts().round_trips;
    Frame frame;
    simulation->clock().run_to(number, frame);
    renderer.render(frame);
  }
  EXPECT_EQ(best_device().counts().round_trips - before, 4);
}

TEST(GpuWork, TheStateIsLeftInCellOrder) {
  const auto simulation = spawned(scene_of(R"(
    world.size = 12
    species = [{ count = 10000, drag = 5 }]
    behavior = [{ type = "life", radius = 1 }])"),
                                  on_gpu());
  simulation->step();
  const VectorColumn& position = simulation->state().position;
  double path = 0;
  for (std::size_t i = 1; i < 10000; ++i) path += length(position.get(i) - position.get(i - 1));
  EXPECT_LT(path / 10000, 1);  // in any order it is 7.9
}

TEST(GpuWork, ManyIndexesAreBuiltInBatches) {
  std::string toml = "world.size = 6\n";
  for (int k = 0; k < 11; ++k) {
    toml += fmt::format(
        "[[species]]\nname = 's{0}'\ncount = {1}\nmax_speed = 3\nspawn.speed = 1\n"
        "[[behavior]]\ntype = 'flock'\nname = 'f{0}'\nspecies = 's{0}'\nradius = "
        "1\nseparation_radius = 0.5\n{2}\n",
        k, k == 2 ? 900 : 300, k % 3 == 0 ? "neighbors = 5" : "");
  }
  const auto simulation = spawned(scene_of(toml), on_gpu());
  simulation->run(2);
  EXPECT_TRUE(step_agrees(*simulation, {.distances = {0.5, 1}}));
}

using GpuRun = ::testing::TestWithParam<const char*>;
INSTANTIATE_TEST_SUITE_P(, GpuRun,
                         ::testing::Values("scene-v1-set.toml", "scene-v1-particles.toml",
                                           "scene-v1-animals.toml"));

TEST_P(GpuRun, IsTheSameInOneSubmissionOrManyAndAcrossAResume) {
  const Scene scene = io::read_scene(fixture(GetParam()));
  const auto together = spawned(scene, on_gpu());
  together->run(60);

  const auto singly = spawned(scene, on_gpu());
  for (int n = 0; n < 25; ++n) singly->step();
  State state = singly->state();
  for_each_array([](const ArrayInfo&, auto& column) { std::ranges::reverse(column); }, state);
  Simulation resumed(scene, on_gpu(), api::native_host());
  resumed.start(std::move(state));
  for (int n = 25; n < 60; ++n) singly->step();
  resumed.run(35);

  EXPECT_EQ(singly->hash(), together->hash());
  EXPECT_EQ(resumed.hash(), together->hash());
  EXPECT_EQ(singly->backend().agent_steps(), together->backend().agent_steps());
}

TEST(GpuRounds, AStepThatNeedsMoreIsRepeatedAndLaterStepsFollow) {
  // The third step draws all the agents into one cell.
  const auto first = spawned(scene_of(R"(
    world = { dimensions = 2, size = 200, boundary = "open" }
    time.step = 0.1
    species = [{ count = 4500, drag = 1000 }]
    behavior = [{ type = "life" }, { type = "spring", stiffness = 9990, start = 0.15, end = 0.25 }])"));
  const auto run = [&](bool finishes_each) {
    const auto backend = gpu::backend::make_backend("", first->workers());
    backend->load(first->shared_model(), first->state());
    BehaviorScheduler scheduler;
    for (std::uint32_t n = 0; n < 5; ++n) {
      EXPECT_FALSE(backend->step(
          scheduler.prepare_step(first->scene(), first->model(), first->animator(), 0.1 * n,
                                 [](const Behavior&) { return LawAssets(); })));
      State born = state_of({{Vec3d(50 + n, 0, 0)}}, 2);
      born.id[0] = 4500 + n;
      backend->apply_changes(std::array{n}, born);
      EXPECT_FALSE(finishes_each && backend->finish());
    }
    EXPECT_FALSE(backend->finish());
    EXPECT_EQ(backend->agent_steps(), 5 * 4500);
    EXPECT_GT(backend->pairs_examined(), 4400 * 4400);
    return state_hash(backend->state(), first->workers());
  };
  EXPECT_EQ(run(false), run(true));
}

TEST(GpuRounds, TheNearestAreFoundAmongThousandsThatTie) {
  const Scene scene = scene_of(R"(
    world.boundary = "open"
    species = [{ count = 5000, max_speed = 3, spawn = { shape = "point", speed = 1 } }]
    behavior = [{ type = "flock", neighbors = 7 }])");
  EXPECT_TRUE(step_agrees(*spawned(scene, on_gpu()), {}));
}

TEST(GpuQueue, DivergingAmongManyStepsKeepsTheLastGoodOne) {
  const Scene scene = scene_of(R"(
    world.boundary = "open"
    time.step = 1
    species = [{ count = 50, lifespan = 1000 }]
    behavior = [{ type = "spring", stiffness = 1e6, start = 90 }]
    emitter = [{ rate = 1 }])");
  const auto diverged = [&](const Options& options) {
    const auto simulation = spawned(scene, options);
    EXPECT_THAT([&] { simulation->run(200); },
                ::testing::ThrowsMessage<Error>(HasSubstr("step 93,")));
    const State& state = simulation->state();
    return std::tuple(state.step, state.size(), state.next_id);
  };
  EXPECT_EQ(diverged(on_gpu()), std::tuple(92, 142, 142));
  EXPECT_EQ(diverged({}), std::tuple(92, 142, 142));
}

TEST(GpuSnapshot, KeepsItsStepAndFetchesTheRequestedSubset) {
  const auto simulation =
      spawned(scene_of("species = [{ count = 10, min_speed = 1 }, { count = 3 }]"), on_gpu());
  const Frame first = after_steps(*simulation, 1);
  const auto snapshot = simulation->snapshot();
  simulation->run(5);
  const State subset = snapshot->fetch({.strides = {4, 1}, .listed = {7}});
  // Below 10, the multiples of 0.618 whose fractions are under a quarter are 0, 2 and 5.
  EXPECT_THAT(std::vector(subset.id.begin(), subset.id.end()), ElementsAre(0, 2, 5, 7, 10, 11, 12));
  EXPECT_EQ(to_vec3(subset.position.get(2)), first.position[5]);
}

TEST(GpuPicture, IsTheSameFromDeviceAndHostAgents) {
  for (const char* name : {"birds", "trail", "boids-2d", "particle-life-3d"}) {
    Scene scene = api::load_scene(name);
    // Frames fall between steps, except with births, for which those are read back.
    const char* fps = scene.emitters().empty() ? "time.fps=7" : "time.fps=6";
    apply({.assignments = {"time.warmup=0", fps, "time.speed=1"}, .agents = 600}, scene);
    const auto drawn = [&](bool is_fetched) {
      const auto simulation = spawned(scene, on_gpu());
      return render_picture(
          *simulation, simulation->model().timing.time_of_frame(3), {320, 180}, [&](Frame& frame) {
            ASSERT_TRUE(frame.on_device.current);
            Frame whole;
            if (is_fetched)
              frame = fetch(frame, {}, simulation->model(), simulation->workers(), whole);
          });
    };
    const Picture from_device = drawn(false);
    const Picture fetched = drawn(true);
    const auto differs = [](Color a, Color b) {
      return std::abs(a[0] - b[0]) + std::abs(a[1] - b[1]) + std::abs(a[2] - b[2]) > 24;
    };
    const PixelRegion agents = from_device.where([&](int x, int y) {
      return x > 0 && differs(from_device.color(x, y), from_device.color(x - 1, y));
    });
    const PixelRegion wrong = from_device.where(
        [&](int x, int y) { return differs(from_device.color(x, y), fetched.color(x, y)); });
    EXPECT_GT(agents.count, 200) << name;
    EXPECT_LE(wrong.count, agents.count / 100) << name;
  }
}

}  // namespace
}  // namespace shoal::core::test
