#include <cmath>
#include <numbers>

#include "cli/explore/archive.hpp"
#include "cli/explore/contact_sheet.hpp"
#include "core/model/compile.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

constexpr const char* kWorld = R"(
  world = { dimensions = 2, size = 20, boundary = "wrap" }
  species = [{ count = 4000, kinds = 2, drag = 10 }]
  behavior = [{ type = "life", radius = [[1, 0], [2, 3]] }])";

/// 4,000 agents of two alternating species, at `position_of(k, random)`.
template <class Place>
Frame frame_of(const Place& place) {
  Frame frame;
  for (std::uint32_t k = 0; k < 4000; ++k) {
    Random random(RandomKey(1, "test"), k);
    frame.id.push_back(k);
    frame.species.push_back(k % 2);
    frame.position.push_back(to_vec3(place(k, random)));
  }
  return frame;
}

template <class Place>
Texture texture(const Place& place) {
  return texture_of(frame_of(place), compile(scene_of(kWorld)), 1);
}

Point anywhere(std::uint32_t /*k*/, Random& random) { return 10 * random.in_cube(2); }

TEST(PatternDescriptor, AGasIsUniformAndCoversTheWorld) {
  const Texture gas = texture(anywhere);
  EXPECT_NEAR(gas.crowding, 0, 0.15);
  EXPECT_NEAR(gas.coverage, 1, 0.03);
  EXPECT_NEAR(gas.bulk, 2, 0.15);
  EXPECT_LT(gas.elongation, 0.15);
}

TEST(PatternDescriptor, AThreadIsElongatedAndOneDimensional) {
  const Texture thread = texture(
      [](std::uint32_t, Random& random) { return Point(20 * random.fraction() - 10, 0.1, 0); });
  EXPECT_NEAR(thread.elongation, 1, 1e-6);
  EXPECT_NEAR(thread.bulk, 1, 0.05);
  EXPECT_NEAR(thread.mixing, 0.5, 0.03);
  // 100 of the same species lie within half a meter, where a gas has 2000·(π/4)/400.
  EXPECT_NEAR(thread.crowding, std::log(101 / (1 + 1.25 * std::numbers::pi)), 0.05);
}

TEST(PatternDescriptor, TwoSpecksAreUnmixedAndCoverLittle) {
  const Texture specks = texture([](std::uint32_t k, Random& random) {
    return Point(k % 2 * 5, 0, 0) + 0.1 * random.in_ball(2);
  });
  EXPECT_EQ(specks.mixing, 0);
  EXPECT_NEAR(specks.bulk, 0, 1e-12);
  EXPECT_LT(specks.coverage, 0.01);
  EXPECT_NEAR(specks.packing, 1999.0 / 40, 1e-6);
}

TEST(MeanTravel, SubtractsDriftAndUsesTheMinimumImage) {
  const Frame earlier = frame_of([](std::uint32_t, Random&) { return Point(9, 0, 0); });
  const Frame later =
      frame_of([](std::uint32_t k, Random&) { return Point(-8, k % 2 == 0 ? 0.5 : -0.5, 0); });
  EXPECT_NEAR(travel_between(earlier, later, compile(scene_of(kWorld)).world), 0.5, 1e-9);
}

Glimpse look(double coverage, double travel, double crowding = 2) {
  return {{.crowding = crowding, .coverage = coverage}, travel};
}

TEST(Fitness, RanksAnActiveWorldAboveAGasAClumpAStillOneAndADyingOne) {
  const auto quality = [](const Glimpse& early, const Glimpse& late) {
    return Appraisal(early, late).quality();
  };
  const double alive = quality(look(0.5, 1), look(0.5, 1));
  EXPECT_GT(alive, 0.6);
  EXPECT_LT(quality(look(1, 1, 0.05), look(1, 1, 0.05)), alive / 10);
  EXPECT_LT(quality(look(0.02, 1), look(0.02, 1)), alive / 10);
  EXPECT_LT(quality(look(0.5, 0.01), look(0.5, 0.01)), alive / 10);
  Glimpse lump = look(0.5, 1);
  lump.texture.packing = 20;
  EXPECT_LT(quality(lump, lump), alive / 10);
  EXPECT_NEAR(quality(look(0.5, 4), look(0.5, 1)), alive / 4, 1e-9);
}

TEST(EliteArchive, KeepsTheBestOfEachNicheAndExtractsDiverseOnesFirst) {
  Archive archive;
  const auto offer = [&](double name, double coverage, double motion) {
    Candidate candidate{{.attraction = Matrix(1, 1, name)}, {look(coverage, 1), look(coverage, 1)}};
    candidate.appraisal.motion = motion;
    archive.offer(candidate);
  };
  offer(1, 0.5, 0.9);
  offer(2, 0.51, 1);    // replaces the first
  offer(3, 0.52, 0.1);  // rejected
  offer(4, 0.62, 0.9);  // nearly as good, and similar
  offer(5, 0.95, 0.4);  // worse, but different
  std::vector<double> names;
  for (const Candidate& taken : archive.take_unlike({}, 9))
    names.push_back(taken.rules.attraction(0, 0));
  EXPECT_THAT(names, ElementsAre(2, 5, 4));
  EXPECT_TRUE(archive.empty());
}

TEST(RuleSpace, MutationStaysInRangeAndKeepsZeroRadii) {
  const RuleSpace space(scene_of(kWorld));
  EXPECT_EQ(space.reach(), 2);
  for (std::uint32_t k = 0; k < 100; ++k) {
    Random random(RandomKey(1, "test"), k);
    const Rules rules = space.varied(space.any(random), 0.2, random);
    EXPECT_THAT(rules.attraction.cells(), ::testing::Each(::testing::DoubleNear(0, 1)));
    const auto within = ::testing::DoubleNear(2, 1);
    EXPECT_THAT(rules.radius.cells(), ElementsAre(within, 0, within, within));
  }
}

TEST(ContactSheet, TilesImagesInReadingOrder) {
  std::vector<Image> pictures;
  pictures.reserve(5);
  for (std::uint8_t k = 0; k < 5; ++k)
    pictures.push_back({100, 60, std::vector<std::uint8_t>(24'000, k)});
  const Image sheet = contact_sheet(pictures);
  const auto red = [&](int x, int y) { return sheet.rgba[4 * (y * sheet.width + x)]; };
  ASSERT_EQ(sheet.width, 218);
  ASSERT_EQ(sheet.height, 204);
  EXPECT_THAT((std::array{red(90, 50), red(190, 50), red(90, 120), red(190, 120), red(90, 190)}),
              ElementsAre(0, 1, 2, 3, 4));
}

}  // namespace
}  // namespace shoal::core::test
