// Renders agents, and checks the pixels.
#include <fmt/core.h>

#include <numbers>

#include "render/picture.hpp"

namespace shoal::core::test {
namespace {

/// A red species and a green one, on a transparent background.
Scene two_species(const std::vector<std::string>& assignments) {
  return scene_of(std::string(kFacingCamera) + R"(
      [world]
      size = [20, 10, 300]
      boundary = "open"
      [[species]]
      name = "red"
      color = "#ff0000"
      [[species]]
      name = "green"
      color = "#00ff00"
      [look]
      style = "dark"
      transparent = true
      glow = 0
      visibility = 1e6)",
                  assignments);
}

auto at_phase(float phase) {
  return [=](Frame& frame) { frame.phase[0] = phase; };
}

TEST(Dots, LandOnTheExpectedPixelAtTheirSize) {
  // Half as far away, a meter is 20 pixels.
  const PixelRegion dot =
      render_picture(two_species({"species.*.radius=0.4"}), {{{3, 1.5, 50}, {}}}).covered();
  EXPECT_NEAR(dot.x, 160, 0.1);
  EXPECT_NEAR(dot.y, 20, 0.1);
  EXPECT_NEAR(dot.count, std::numbers::pi * 8 * 8, 10);
}

TEST(Dots, HaveTheirOwnColorIn2D) {
  const Scene scene = scene_of(R"(
      [world]
      dimensions = 2
      size = [20, 10]
      boundary = "wrap"
      [[species]]
      radius = 0.3
      color = "#4fa3d1")");
  const Picture picture = render_picture(scene, {{{-6, -2, 0}, {}}});
  EXPECT_THAT(picture.color(40, 70), ElementsAre(0x4f, 0xa3, 0xd1));
  // The halo fades out, to the dark.
  EXPECT_GT(picture.color(44, 70)[2], picture.color(47, 70)[2] + 10);
  EXPECT_LT(picture.color(60, 70)[2], 40);
}

TEST(Dots, ShowWhenTheirCenterIsJustOutOfThePicture) {
  const PixelRegion dot =
      render_picture(two_species({"species.*.radius=1"}), {{{10.5, 0, 0}, {}}}).covered();
  EXPECT_EQ(dot.left, 195);
  EXPECT_NEAR(dot.y, 50, 0.1);
}

TEST(Dots, BehindTheCameraDoNotShow) {
  EXPECT_EQ(
      render_picture(two_species({"species.*.radius=1"}), {{{0, 0, 140}, {}}}).covered().count, 0);
}

TEST(Agents, InFrontOccludeThoseBehind) {
  for (const std::string model : {"dot", "fish"}) {
    const Scene scene = two_species({"species.*.radius=3", "species.*.model=" + model});
    const Agent near{{0, 0, 10}, {1, 0, 0}, 0};
    const Agent far{{0, 0, -10}, {1, 0, 0}, 1};
    EXPECT_TRUE(is_mostly(render_picture(scene, {near, far}).color(100, 50), 0)) << model;
    EXPECT_TRUE(is_mostly(render_picture(scene, {far, near}).color(100, 50), 0)) << model;
    EXPECT_TRUE(is_mostly(render_picture(scene, {far}).color(100, 50), 1)) << model;
  }
}

TEST(Agents, AreDepthSortedWhenSmallerThanAPixel) {
  for (const std::string model : {"dot", "bird"}) {
    for (const int red_z : {5, -5}) {
      const auto slabs =
          spawned(two_species({"species.*.model=" + model, "species.*.count=20000",
                               "species.*.radius=0.02", "species.*.spawn.size=[3, 3, 1]",
                               fmt::format("species.red.spawn.center=[0, 0, {}]", red_z)}));
      EXPECT_TRUE(is_mostly(render_picture(*slabs).color(100, 50), red_z > 0 ? 0 : 1)) << model;
    }
  }
}

TEST(Dots, OfEachSpeciesAreEquallyVisibleInACrowded2DWorld) {
  const auto crowd =
      spawned(two_species({"world.dimensions=2", "world.boundary=wrap", "species.*.count=50000"}));
  const Picture picture = render_picture(*crowd);
  const PixelRegion red =
      picture.where([&](int x, int y) { return picture.color(x, y)[0] > picture.color(x, y)[1]; });
  EXPECT_NEAR(red.count, 10'000, 1000);
}

TEST(Dots, KeepTheirSizeWhenTheyAreLargerThanADriversPoints) {
  const auto one = started(two_species({"species.*.radius=4"}), {Agent()});
  const PixelRegion dot = render_picture(*one, 0, {1000, 1000}).covered();
  EXPECT_NEAR(dot.right - dot.left, 800, 2);
}

TEST(AnimatedMeshes, FaceAlongTheirVelocityAndAreToScale) {
  const Scene scene = two_species({"world.dimensions=2", "world.boundary=wrap",
                                   "species.*.radius=4", "species.*.model=triangle"});
  const PixelRegion east = render_picture(scene, {{{}, {1, 0, 0}}}).covered();
  EXPECT_NEAR(east.left, 60, 2);
  EXPECT_NEAR(east.right, 140, 2);
  EXPECT_LT(east.x, 95) << "a triangle is heavier at its tail";
  EXPECT_GT(render_picture(scene, {{{}, {0, 1, 0}}}).covered().y, 55);
}

TEST(AnimatedMeshes, KeepTheirLengthAtEveryLevelOfDetail) {
  for (const std::string model : {"bird", "fish", "shark"}) {
    for (const double length : {16.0, 5.0, 1.8}) {
      const Scene scene = two_species(
          {"species.*.model=" + model, fmt::format("species.*.model.length={}", length)});
      const Picture picture = render_picture(scene, {{{}, {1, 0, 0}}});
      const PixelRegion side = picture.where([&](int x, int y) { return picture.alpha(x, y) > 0; });
      EXPECT_NEAR(side.right - side.left, 10 * length, 3 + 0.2 * length) << model;
    }
  }
}

TEST(AnimatedMeshes, FlapTheirWings) {
  const Scene scene = two_species({"species.*.model=bird", "species.*.model.length=6"});
  const std::vector<Agent> head_on = {{{}, {0, 0, 1}}};
  const PixelRegion up = render_picture(scene, head_on, at_phase(0)).covered();
  const PixelRegion down = render_picture(scene, head_on, at_phase(0.5)).covered();
  EXPECT_LT(up.top, 20);
  EXPECT_LT(up.bottom, 58);
  EXPECT_GT(down.top, 42);
  EXPECT_GT(down.bottom, 72);
  EXPECT_NEAR(up.x, 100, 0.5);
}

TEST(AnimatedMeshes, BlendBetweenTheirBakedPoses) {
  const Scene scene = two_species({"species.*.model=bird", "species.*.model.length=9"});
  const auto height = [&](float sixteenths) {
    return render_picture(scene, {{{}, {0, 0, 1}}}, at_phase(sixteenths / 16)).covered().y;
  };
  const double before = height(3);
  const double after = height(4);
  ASSERT_GT(after - before, 3);
  EXPECT_NEAR(height(3.5), (before + after) / 2, (after - before) / 4);
}

TEST(AnimatedMeshes, BecomeImpostorsAtADistance) {
  const Scene scene = two_species({"species.*.model=fish", "species.*.radius=0.1"});
  const Picture picture = render_picture(scene, {{{5.05, 2.05, 0}, {1, 0, 0}}});
  const PixelRegion impostor = picture.where([&](int x, int y) { return picture.alpha(x, y) > 0; });
  EXPECT_THAT(impostor.count, AllOf(::testing::Ge(1), ::testing::Le(9)));
  EXPECT_NEAR(impostor.x, 150.5, 0.5);
  EXPECT_NEAR(impostor.y, 29.5, 0.5);
}

TEST(AnimatedMeshes, AsImpostorsCoverMoreWhenTheyShowTheirWings) {
  const Scene scene = two_species({"species.*.model=bird", "species.*.radius=0.18"});
  const auto cover = [&](Vec3d eye) {
    // It dives at 45 degrees, and is seen from `eye`.
    Scene seen = scene;
    seen.set("camera.position", Value(eye, 3), "test");
    const Picture picture = render_picture(seen, {{{0, 0, 0}, {0, 0, 1}}}, [](Frame& frame) {
      frame.orientation[0] = {0.3826834F, 0, 0, 0.9238795F};
    });
    double sum = 0;
    for (int y = 45; y < 55; ++y) {
      for (int x = 95; x < 105; ++x) sum += picture.alpha(x, y);
    }
    return sum;
  };
  EXPECT_GT(cover({0, 70, 70}), 1.5 * cover({0, -70, 70}));
}

TEST(Agents, AreColoredBySpeedOrHeading) {
  const std::vector<Agent> agents = {{{-5, 0, 0}, {1, 0, 0}, 1}, {{5, 0, 0}, {-2.5, 0, 4.33}, 1}};
  const Picture speed = render_picture(two_species({"look.color_by=speed", "species.*.min_speed=1",
                                                    "species.*.max_speed=5", "species.*.radius=1"}),
                                       agents);
  EXPECT_TRUE(is_mostly(speed.color(50, 50), 2));
  EXPECT_TRUE(is_mostly(speed.color(150, 50), 0));

  // A third of a turn apart.
  const Picture heading = render_picture(
      two_species({"look.color_by=heading", "species.*.model=fish", "species.*.radius=3"}), agents);
  EXPECT_TRUE(is_mostly(heading.color(50, 50), 0));
  EXPECT_TRUE(is_mostly(heading.color(150, 50), 1));
}

TEST(Trails, FadeAlongThePathAndDoNotCrossAWrap) {
  const Scene scene = two_species({"world.dimensions=2", "world.boundary=wrap", "look.trails=1"});
  const auto trail = [&](double start) {
    return render_picture(*started(scene, {{{start, 0.05, 0}, {4, 0, 0}}}), 2);
  };
  const Picture plain = trail(-6);  // from x = -2 a second ago, to 2
  const PixelRegion line = plain.where([&](int x, int y) { return plain.alpha(x, y) > 0; });
  EXPECT_NEAR(line.left, 80, 3);
  EXPECT_NEAR(line.right, 121, 1);
  EXPECT_GT(plain.alpha(115, 49), 2 * plain.alpha(90, 49));

  const Picture wrapped = trail(4);  // from 8, to -8
  EXPECT_GT(wrapped.alpha(10, 49), 0);
  EXPECT_GT(wrapped.alpha(195, 49), 0);
  EXPECT_EQ(wrapped.alpha(100, 49), 0);
}

TEST(Trails, PassInFrontOfFarDotsAndBehindNearOnes) {
  const Scene scene = two_species({"look.trails=100", "species.green.radius=1"});
  const auto crossing = [&](double z) {
    return render_picture(*started(scene, {{{-6, 0.05, 0}, {6, 0, 0}, 0}, {{0, 0, z}, {}, 1}}), 2)
        .color(100, 49)[0];
  };
  EXPECT_GT(crossing(-8), 150);
  EXPECT_LT(crossing(8), 10);
}

TEST(Agents, AreAllDrawnWhenThereAreMoreThanAMillion) {
  // The last agent is in a second batch. The rest are impostors in a block at the left.
  const auto simulation = spawned(two_species(
      {"species.*.model=fish", "species.red.count=1100000", "species.red.radius=0.01",
       "species.red.spawn={ center = [-5, 0, 0], size = [4, 4, 1] }", "species.green.count=1",
       "species.green.radius=2", "species.green.spawn={ center = [5, 0, 0], size = 0 }",
       "species.green.spawn.direction=[1, 0, 0]"}));
  const Picture picture = render_picture(*simulation);
  const PixelRegion block =
      picture.where([&](int x, int y) { return is_mostly(picture.color(x, y), 0); });
  EXPECT_NEAR(block.count, 42 * 42, 100);
  EXPECT_NEAR(block.x, 50, 0.5);
  EXPECT_TRUE(is_mostly(picture.color(150, 50), 1));
}

class ThirdPartyModels : public ::testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, ThirdPartyModels,
                         ::testing::Values("khronos-via-bevy/Fox.glb", "quaternius/Clownfish.glb",
                                           "quaternius/Fish1.glb", "quaternius/Manta_ray.glb",
                                           "sketchfab-phoenix/phoenix_bird.glb"),
                         [](const auto& test) { return std::to_string(test.index); });

TEST_P(ThirdPartyModels, AreToScaleInTheirOwnColorsAndMove) {
  const std::filesystem::path file = test_data(GetParam());
  if (file.empty()) GTEST_SKIP() << kNoTestData;
  const std::string toml = fmt::format(
      "{}[[species]]\nmodel = {{ file = '{}', length = 12 }}\n[look]\ntransparent = true",
      kFacingCamera, file.string());
  const auto side = [&](float phase, const std::vector<std::string>& assignments) {
    return render_picture(scene_of(toml, assignments), {{{}, {1, 0, 0}}}, at_phase(phase));
  };
  const Picture first = side(0, {});
  const Picture later = side(0.3, {});
  const PixelRegion whole = first.where([&](int x, int y) { return first.alpha(x, y) > 0; });
  EXPECT_NEAR(whole.right - whole.left, 120, 20);
  EXPECT_GT(first.where([&](int x, int y) { return first.alpha(x, y) != later.alpha(x, y); }).count,
            30);

  // None of the models is magenta unless its species is given that color.
  const auto magenta_in = [](const Picture& picture) {
    return picture.where([&](int x, int y) {
      const Color color = picture.color(x, y);
      return std::min(color[0], color[2]) > 2 * color[1] + 20;
    });
  };
  const Picture dyed = side(0, {"species.agent.color=#ff00ff"});
  EXPECT_LT(magenta_in(first).count, whole.count / 4);
  EXPECT_GT(magenta_in(dyed).count, whole.count / 2);
}

}  // namespace
}  // namespace shoal::core::test
