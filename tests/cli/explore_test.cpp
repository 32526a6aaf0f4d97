#include <cmath>
#include <numbers>

#include "cli/explore/contact_sheet.hpp"
#include "cli/explore/elite_archive.hpp"
#include "core/model/compile/compile.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

constexpr const char* kWorld = R"(
  world = { dimensions = 2, size = 20, boundary = "wrap" }
  species = [{ count = 4000, kinds = 2, drag = 10 }]
  behavior = [{ type = "life", radius = [[1, 0], [2, 3]] }])";

/// 4,000 agents of two alternating species, at `position_of(k, random)`.
template <class PositionFn>
Frame make_frame(const PositionFn& position_of) {
  Frame frame;
  for (std::uint32_t k = 0; k < 4000; ++k) {
    Random random(RandomKey(1, "test"), k);
    frame.id.push_back(k);
    frame.species.push_back(k % 2);
    frame.position.push_back(to_vec3(position_of(k, random)));
  }
  return frame;
}

template <class PositionFn>
cli::PatternDescriptor descriptor_of(const PositionFn& position_of) {
  return cli::describe_pattern(make_frame(position_of), compile(scene_of(kWorld)), 1);
}

Vec3d uniform_position(std::uint32_t /*k*/, Random& random) { return 10 * random.in_cube(2); }

TEST(PatternDescriptor, AGasIsUniformAndCoversTheWorld) {
  const cli::PatternDescriptor gas = descriptor_of(uniform_position);
  EXPECT_NEAR(gas.crowding, 0, 0.15);
  EXPECT_NEAR(gas.coverage, 1, 0.03);
  EXPECT_NEAR(gas.fractal_dimension, 2, 0.15);
  EXPECT_LT(gas.elongation, 0.15);
}

TEST(PatternDescriptor, AThreadIsElongatedAndOneDimensional) {
  const cli::PatternDescriptor thread = descriptor_of(
      [](std::uint32_t, Random& random) { return Vec3d(20 * random.uniform() - 10, 0.1, 0); });
  EXPECT_NEAR(thread.elongation, 1, 1e-6);
  EXPECT_NEAR(thread.fractal_dimension, 1, 0.05);
  EXPECT_NEAR(thread.mixing, 0.5, 0.03);
  // 100 of the same species lie within half a meter, where a gas has 2000·(π/4)/400.
  EXPECT_NEAR(thread.crowding, std::log(101 / (1 + 1.25 * std::numbers::pi)), 0.05);
}

TEST(PatternDescriptor, TwoSpecksAreUnmixedAndCoverLittle) {
  const cli::PatternDescriptor specks = descriptor_of([](std::uint32_t k, Random& random) {
    return Vec3d(k % 2 * 5, 0, 0) + 0.1 * random.in_ball(2);
  });
  EXPECT_EQ(specks.mixing, 0);
  EXPECT_NEAR(specks.fractal_dimension, 0, 1e-12);
  EXPECT_LT(specks.coverage, 0.01);
  EXPECT_NEAR(specks.packing, 1999.0 / 40, 1e-6);
}

TEST(MeanTravel, SubtractsDriftAndUsesTheMinimumImage) {
  const Frame earlier = make_frame([](std::uint32_t, Random&) { return Vec3d(9, 0, 0); });
  const Frame later =
      make_frame([](std::uint32_t k, Random&) { return Vec3d(-8, k % 2 == 0 ? 0.5 : -0.5, 0); });
  EXPECT_NEAR(cli::mean_travel(earlier, later, compile(scene_of(kWorld)).world), 0.5, 1e-9);
}

cli::WorldSample make_sample(double coverage, double travel, double crowding = 2) {
  return {{.crowding = crowding, .coverage = coverage}, travel};
}

TEST(Fitness, RanksAnActiveWorldAboveAGasAClumpAStillOneAndADyingOne) {
  const auto quality = [](const cli::WorldSample& early, const cli::WorldSample& late) {
    return cli::Fitness(early, late).quality();
  };
  const double alive = quality(make_sample(0.5, 1), make_sample(0.5, 1));
  EXPECT_GT(alive, 0.6);
  EXPECT_LT(quality(make_sample(1, 1, 0.05), make_sample(1, 1, 0.05)), alive / 10);
  EXPECT_LT(quality(make_sample(0.02, 1), make_sample(0.02, 1)), alive / 10);
  EXPECT_LT(quality(make_sample(0.5, 0.01), make_sample(0.5, 0.01)), alive / 10);
  cli::WorldSample lump = make_sample(0.5, 1);
  lump.descriptor.packing = 20;
  EXPECT_LT(quality(lump, lump), alive / 10);
  EXPECT_NEAR(quality(make_sample(0.5, 4), make_sample(0.5, 1)), alive / 4, 1e-9);
}

TEST(EliteArchive, KeepsTheBestOfEachNicheAndExtractsDiverseOnesFirst) {
  cli::EliteArchive archive;
  const auto insert = [&](double name, double coverage, double motion) {
    cli::RuleCandidate candidate{{.attraction = Matrix(1, 1, name)},
                                 {make_sample(coverage, 1), make_sample(coverage, 1)}};
    candidate.fitness.motion = motion;
    archive.insert_if_better(candidate);
  };
  insert(1, 0.5, 0.9);
  insert(2, 0.51, 1);    // replaces the first
  insert(3, 0.52, 0.1);  // rejected
  insert(4, 0.62, 0.9);  // nearly as good, and similar
  insert(5, 0.95, 0.4);  // worse, but different
  std::vector<double> names;
  for (const cli::RuleCandidate& elite : archive.extract_diverse({}, 9))
    names.push_back(elite.rules.attraction(0, 0));
  EXPECT_THAT(names, ElementsAre(2, 5, 4));
  EXPECT_TRUE(archive.empty());
}

TEST(RuleSpace, MutationStaysInRangeAndKeepsZeroRadii) {
  const cli::RuleSpace space(scene_of(kWorld));
  EXPECT_EQ(space.mean_radius(), 2);
  for (std::uint32_t k = 0; k < 100; ++k) {
    Random random(RandomKey(1, "test"), k);
    const cli::LifeRules rules = space.mutate(space.random_rules(random), 0.2, random);
    EXPECT_THAT(rules.attraction.cells(), ::testing::Each(::testing::DoubleNear(0, 1)));
    const auto within = ::testing::DoubleNear(2, 1);
    EXPECT_THAT(rules.radius.cells(), ElementsAre(within, 0, within, within));
  }
}

TEST(ContactSheet, TilesImagesInReadingOrder) {
  std::vector<Image> images;
  images.reserve(5);
  for (std::uint8_t k = 0; k < 5; ++k)
    images.push_back({100, 60, std::vector<std::uint8_t>(24'000, k)});
  const Image sheet = cli::contact_sheet(images);
  const auto red = [&](int x, int y) { return sheet.rgba[4 * (y * sheet.width + x)]; };
  ASSERT_EQ(sheet.width, 218);
  ASSERT_EQ(sheet.height, 204);
  EXPECT_THAT((std::array{red(90, 50), red(190, 50), red(90, 120), red(190, 120), red(90, 190)}),
              ElementsAre(0, 1, 2, 3, 4));
}

}  // namespace
}  // namespace shoal::core::test
