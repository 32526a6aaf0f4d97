#include "core/sim/set_state.hpp"

#include "api/native_host.hpp"
#include "core/sim/frame_clock.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

SHOAL_ON_EACH_BACKEND(SetState);

std::unique_ptr<Simulation> three_at_rest(const Options& options) {
  return started(scene_of("time.step = 0.5\nspecies = [{}]"),
                 {{{3, 0, 0}}, {{2, 0, 0}}, {{1, 0, 0}}}, options);
}

TEST_P(SetState, UsesIdOrderAndRefusesAShortList) {
  const auto simulation = three_at_rest(options());
  simulation->step();
  const std::array ids = {0U, 1U, 2U};
  set_positions(*simulation, ids, std::array<Vec3, 3>{{{0, 1, 0}, {0, 3, 0}, {0, 5, 0}}});
  set_velocities(*simulation, ids, std::array<Vec3, 3>{{{2, 0, 0}, {4, 0, 0}, {6, 0, 0}}});
  EXPECT_THAT(refusal([&] { set_positions(*simulation, ids, std::array<Vec3, 2>{}); }),
              HasSubstr("2 rows for 3 agents"));
  EXPECT_THAT(after_steps(*simulation, 1).position,
              ElementsAre(Vec3{1, 1, 0}, Vec3{2, 3, 0}, Vec3{3, 5, 0}));
}

TEST_P(SetState, AHookAcceleratesOnlyLivingAgents) {
  const auto simulation = three_at_rest(options());
  simulation->remove(std::array{0U});
  FrameClock& clock = simulation->clock();
  clock.hooks.before_step = [&] {
    accelerate(*simulation, std::array{0U, 2U}, std::array<Vec3, 2>{{{9, 0, 0}, {0, 2, 0}}});
  };
  clock.step(2);
  clock.advance(0.25);
  // Speeds of 1, 2 and then 3 m/s.
  const auto expected = ElementsAre(Vec3{2, 0, 0}, Vec3{1, 2.25, 0});
  EXPECT_THAT(clock.frame().position, expected);

  const CheckpointView saved = simulation->save(1);
  Checkpoint checkpoint{saved.scene, saved.state, saved.chunks};
  Simulation restored(saved.scene, options(), api::native_host());
  restored.restore(checkpoint, 0, "saved");
  EXPECT_THAT(restored.clock().frame().position, expected);
}

}  // namespace
}  // namespace shoal::core::test
