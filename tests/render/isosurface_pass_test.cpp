// Renders isosurfaces, and checks the pixels.
#include <numbers>

#include "render/picture.hpp"

namespace shoal::core::test {
namespace {

/// A red species with an isosurface and a green one without, on a transparent background.
Scene red_isosurface(const std::vector<std::string>& assignments) {
  return scene_of(std::string(kFacingCamera) + R"(
      [world]
      size = [20, 10, 30]
      boundary = "open"
      [[species]]
      name = "red"
      color = "#ff0000"
      radius = 4
      [[species]]
      name = "green"
      color = "#00ff00"
      radius = 1
      [[surface]]
      species = "red"
      radius = 2
      voxel_size = 0.3
      gloss = 0
      [look]
      style = "dark"
      transparent = true
      glow = 0
      visibility = 1e6)",
                  assignments);
}

TEST(IsosurfacePass, ReplacesTheDotsOfItsAgents) {
  const Picture picture = render_picture(red_isosurface({}), {{{3, 1, 0}, {}}});
  const PixelRegion ball = picture.covered();
  EXPECT_NEAR(ball.x, 130, 0.3);
  EXPECT_NEAR(ball.y, 40, 0.3);
  EXPECT_NEAR(ball.count, std::numbers::pi * 20 * 20, 40);
  EXPECT_TRUE(is_mostly(picture.color(130, 40), 0));
  // The sun is high on the left. If back faces were drawn, the shading would be reversed.
  EXPECT_GT(picture.color(122, 32)[0], picture.color(140, 50)[0] + 40);
}

TEST(IsosurfacePass, OccludesOnlyTheDotsBehindIt) {
  for (const char* quality : {"look.quality=fast", "look.quality=best"}) {
    // Trails give the agents a layer of their own at the fast quality.
    const Scene scene = red_isosurface({quality, "look.trails=1"});
    EXPECT_TRUE(is_mostly(render_picture(scene, {{}, {{0, 0, -4}, {}, 1}}).color(100, 50), 0));
    EXPECT_TRUE(is_mostly(render_picture(scene, {{}, {{0, 0, 4}, {}, 1}}).color(100, 50), 1));
  }
}

TEST(IsosurfacePass, DrawsIn2D) {
  const Scene scene = red_isosurface({"world.dimensions=2", "world.boundary=wrap",
                                      "camera.position=[0, 0]", "camera.look_at=[0, 0]"});
  const Picture picture = render_picture(scene, {{}});
  EXPECT_NEAR(picture.covered().count, std::numbers::pi * 20 * 20, 40);
  EXPECT_GT(picture.color(100, 50)[0], 180);
}

TEST(IsosurfacePass, CastsShadowsOnTheFloor) {
  const Scene scene = red_isosurface({"look.style=sky", "look.floor=-5", "look.sun=[1, 1, 0]",
                                      "world.boundary=walls", "species.red.radius=1",
                                      "camera.position=[0, 100, 0.01]"});
  const Picture picture = render_picture(scene, {{}});
  EXPECT_LT(picture.color(52, 50)[1] + 30, picture.color(148, 50)[1]);
}

TEST(IsosurfacePass, DarkensWhereAnotherSurfaceIsClose) {
  const auto flank = [](const std::vector<Agent>& agents) {
    return render_picture(red_isosurface({"surface.*.blend=0"}), agents).color(84, 50)[0];
  };
  EXPECT_LT(flank({{}, {{-4.5, 0, 0}, {}}}) + 15, flank({{}}));
}

}  // namespace
}  // namespace shoal::core::test
