// Renders obstacles, the sky and water, and checks the pixels.
#include <fmt/core.h>

#include <numbers>

#include "io/image/png_writer.hpp"
#include "render/picture.hpp"

namespace shoal::core::test {
namespace {

/// A scene with one red dot. `toml` continues its [look] table.
Scene test_scene(const std::string& toml, const std::vector<std::string>& assignments = {}) {
  return scene_of(std::string(kFacingCamera) + R"(
      [world]
      size = [20, 10, 40]
      boundary = "open"
      [[species]]
      color = "#ff0000"
      radius = 1
      [look]
      contrast = 0
      )" + toml,
                  assignments);
}

double luminance_at(const Picture& picture, int x, int y) {
  return luminance(to_linear(picture.color(x, y)));
}

TEST(Obstacles, HaveTheirShapeAndPosition) {
  const auto outline = [](const std::string& keys) {
    return render_picture(test_scene("transparent = true\n[[obstacle]]\n" + keys), {}).covered();
  };
  const PixelRegion ball = outline("radius = 3\nposition = [4, -1, 0]");
  EXPECT_NEAR(ball.x, 140, 0.3);
  EXPECT_NEAR(ball.y, 60, 0.3);
  EXPECT_NEAR(ball.count, std::numbers::pi * 30 * 30, 60);
  EXPECT_NEAR(outline("shape = 'box'\nsize = [3, 4, 0]\nscale = [-2, 1, 1]").count, 60 * 40, 60);
  EXPECT_NEAR(outline("shape = 'capsule'\nradius = 1\nlength = 6").count,
              20 * 60 + std::numbers::pi * 100, 60);
  EXPECT_NEAR(outline("shape = 'torus'\nradius = 3\nthickness = 2\nrotation = [90, 0, 0]").count,
              std::numbers::pi * (40 * 40 - 20 * 20), 120);
  EXPECT_NEAR(outline("shape = 'plane'\nposition = [0, -1, 0]").count, 200 * 50, 200);
}

TEST(Obstacles, AreAntialiasedInLinearLightAtEitherQuality) {
  // A white sheet on black, whose top edge runs through the origin and rises by one in eight.
  const std::string sheet = R"(
      background = "#000000"
      [[obstacle]]
      shape = "box"
      size = [40, 8, 0]
      position = [0.49613894, -3.9691115, 0]
      rotation = [0, 0, 7.1250163])";
  for (const std::string quality : {"fast", "best"}) {
    const Picture picture = render_picture(test_scene(sheet, {"look.quality=" + quality}), {});
    double worst = 0;  // with hard edges it would be 7/16 of a pixel
    for (int x = 60; x < 140; ++x) {
      double height = 0;
      for (int y = 40; y < 60; ++y)
        height += luminance_at(picture, x, y) / luminance_at(picture, x, 62);
      worst = std::max(worst, std::abs(height - 10 - (x + 0.5 - 100) / 8));
    }
    EXPECT_LT(worst, 0.22) << quality;
  }
}

TEST(Obstacles, AreInterpolatedBetweenSteps) {
  const Scene scene = test_scene(
      "transparent = true\n[[obstacle]]\nposition = { keys = [[0, 0, 0, 0], [1, 8, 0, 0]] }",
      {"time.step=1"});
  EXPECT_NEAR(render_picture(*started(scene, {}), 0.5).covered().x, 140, 0.3);
}

TEST(Obstacles, OccludeAgentsUnlessHiddenOrContainers) {
  const auto middle = [](const std::string& keys) {
    const Picture picture =
        render_picture(test_scene("transparent = true\n[[obstacle]]\ncolor = '#00ff00'\n" + keys),
                       {{{0, 0, -9}, {}}});
    return std::pair(picture.color(100, 50), picture.alpha(100, 50));
  };
  EXPECT_TRUE(is_mostly(middle("radius = 3").first, 1));
  EXPECT_TRUE(is_mostly(middle("radius = 3\nfinish = 'hidden'").first, 0));
  EXPECT_TRUE(is_mostly(middle("radius = 15\ncontains = true").first, 0));
  EXPECT_EQ(middle("radius = 3\nfinish = 'holdout'").second, 0);
}

TEST(Obstacles, AreSlicedIn2D) {
  const Scene scene = test_scene(R"(
      background = "#000000"
      [[obstacle]]
      shape = "torus"
      radius = 3
      thickness = 2
      color = "#00ff00"
      [[obstacle]]
      position = [10, 0]
      color = "#00ff00")",
                                 {"world.dimensions=2", "world.boundary=wrap"});
  const Picture picture = render_picture(scene, {});
  EXPECT_TRUE(is_mostly(picture.color(130, 50), 1));
  EXPECT_FALSE(is_mostly(picture.color(100, 50), 1));
  EXPECT_FALSE(is_mostly(picture.color(145, 50), 1));
  EXPECT_TRUE(is_mostly(picture.color(4, 50), 1)) << "the disc wraps around the boundary";
}

TEST(Sun, LightsTheSideThatFacesItAndCastsShadows) {
  // Seen from above, with the sun at 45 degrees in the west: an object 4 m up casts its shadow 4 m
  // east.
  const std::string toml = "style = 'sky'\nsun = [-1, 1, 0]\nfloor = 0\n";
  const std::vector<std::string> above = {"camera.position=[0, 100, 0]", "species.agent.radius=2",
                                          "species.agent.model=triangle"};
  const Picture ball =
      render_picture(test_scene(toml + "[[obstacle]]\nposition = [0, 4, 0]", above), {});
  EXPECT_GT(luminance_at(ball, 93, 50), 1.5 * luminance_at(ball, 107, 50));
  EXPECT_LT(luminance_at(ball, 140, 50), 0.6 * luminance_at(ball, 170, 50));

  const Picture dart = render_picture(test_scene(toml, above), {{{0, 4, 0}, {0, 0, 1}}});
  EXPECT_LT(luminance_at(dart, 140, 45), 0.7 * luminance_at(dart, 170, 45));
}

TEST(Sun, CastsShadowsWhereverTheCameraGoesInAnOpenWorld) {
  const Scene scene = test_scene("style = 'sky'\nsun = [-1, 1, 0]\nfloor = 0",
                                 {"camera.follow=true", "camera.offset=[0, 96, 0]",
                                  "species.agent.radius=2", "species.agent.model=triangle"});
  const Picture dart = render_picture(*started(scene, {{{0, 4, 0}, {0, 0, 400}}}), 1);
  EXPECT_LT(luminance_at(dart, 140, 45), 0.7 * luminance_at(dart, 170, 45));
}

TEST(Exposure, DoublesTheLightWithEachStop) {
  const auto light = [](int stops) {
    return luminance_at(
        render_picture(test_scene(fmt::format("style = 'sky'\nexposure = {}", stops)), {}), 50, 10);
  };
  EXPECT_NEAR(light(-1) / light(-2), 2, 0.1);
}

TEST(Water, FadesDistantObjectsAndAbsorbsRedFirst) {
  const auto seen = [](double visibility) {
    const std::string toml = fmt::format("style = 'underwater'\nvisibility = {}", visibility);
    const Picture picture =
        render_picture(test_scene(toml, {"species.agent.color=#ffffff"}), {Agent()});
    return std::pair(to_linear(picture.color(100, 50)), to_linear(picture.color(130, 50)));
  };
  const auto [clear, water] = seen(1e6);
  const Vec3d left = abs(seen(200).first - water);
  // Half the visibility leaves √0.05 of the contrast in green.
  EXPECT_NEAR(left.y / std::abs(clear.y - water.y), 0.22, 0.1);
  EXPECT_LT(left.x / (clear.x - water.x), 0.17);
  EXPECT_GT(water.z, 5 * water.x);
}

TEST(Water, CastsAnimatedCaustics) {
  const Scene scene = test_scene("style = 'underwater'\nfloor = 0\nvisibility = 1e6",
                                 {"camera.position=[0, 100, 0]", "look.exposure=-2"});
  const Picture first = render_picture(scene, {});
  const Picture later = render_picture(*started(scene, {}), 2);
  const auto brighter = [&](int x, int y) {
    return luminance_at(later, x, y) > 1.25 * luminance_at(first, x, y);
  };
  EXPECT_GT(first.where(brighter).count, 1000);
}

TEST(Sky, FromACubeMapIsOrientedCorrectlyAndLightsObstacles) {
  const ScratchDir folder;
  const std::array<Color, 6> faces = {
      {{200, 0, 0}, {0, 200, 200}, {0, 200, 0}, {90, 0, 90}, {0, 0, 200}, {200, 200, 0}}};
  std::string list;
  for (const Color face : faces) {
    Image image{8, 8};
    for (int k = 0; k < 64; ++k)
      image.rgba.insert(image.rgba.end(), {face[0], face[1], face[2], 255});
    const std::filesystem::path file = folder / fmt::format("{}.png", list.size());
    io::write_png(file, image, false);
    list += fmt::format("'{}',", file.string());
  }
  const auto looking = [&](const char* direction) {
    const Scene scene =
        test_scene("sky = [" + list + "]",
                   {"camera.position=[0, 0, 0]", std::string("camera.look_at=") + direction});
    return Vec3d(to_linear(render_picture(scene, {}).color(100, 50)));
  };
  EXPECT_LT(length(looking("[1, 0, 0]") - to_linear(faces[0])), 0.02);
  EXPECT_LT(length(looking("[-1, 0, 0]") - to_linear(faces[1])), 0.02);
  EXPECT_LT(length(looking("[0, 1, 0]") - to_linear(faces[2])), 0.02);
  EXPECT_LT(length(looking("[0, 0, -1]") - to_linear(faces[4])), 0.02);

  const Picture ball = render_picture(
      test_scene("sky = [" + list + "]\nsun = [0, 0, -1]\n[[obstacle]]\nradius = 4"), {});
  EXPECT_GT(ball.color(130, 50)[0], ball.color(70, 50)[0] + 10);
  EXPECT_GT(ball.color(100, 20)[1], ball.color(100, 80)[1] + 10);
}

TEST(Look, AcceptsAPlainBackground) {
  EXPECT_NEAR(render_picture(test_scene("background = '#808080'"), {}).color(0, 0)[1], 0x80, 1);
}

TEST(Look, WarnsOfKeysThatHaveNoEffect) {
  EXPECT_THAT(started(test_scene("clouds = 1", {"camera.offset=[1, 2, 3]"}), {})->warnings(),
              ElementsAre(HasSubstr("without \"follow\""), HasSubstr("the procedural sky")));
}

TEST(Look, HasDefaultsThatSuitTheScene) {
  const auto sky = [](const std::vector<std::string>& assignments) {
    return render_picture(test_scene("", assignments), {}).color(100, 5);
  };
  EXPECT_LT(sky({})[2], 50);
  EXPECT_GT(sky({"species.agent.model=bird"})[0], 150);
  const Color water = sky({"species.agent.model=fish"});
  EXPECT_GT(water[2], water[0] + 80);
}

}  // namespace
}  // namespace shoal::core::test
