#include "visual/camera.hpp"

#include <fmt/core.h>

#include <cmath>

#include "io/file_loader.hpp"
#include "render/picture.hpp"
#include "support/gltf_builder.hpp"

namespace shoal::core::test {
namespace {

/// A fish and a bird that coast, and a target that goes up.
Scene scene_with(const std::string& camera, const std::vector<std::string>& assignments = {}) {
  return scene_of(R"(
      [world]
      size = [40, 10, 20]
      boundary = "open"
      [[species]]
      name = "fish"
      [[species]]
      name = "bird"
      [[target]]
      name = "lure"
      position = { keys = [[0, 0, 0, 0], [10, 0, 10, 0]] }
      [camera]
      )" + camera,
                  assignments);
}

visual::CameraPose pose_at(const Scene& scene, double seconds) {
  const auto simulation = started(scene, {{{1, 0, 0}, {2, 0, 0}, 0}, {{0, 4, 0}, {0, 0, -1}, 1}});
  const visual::RenderAssets assets(scene, simulation->model(), io::file_loader(),
                                    simulation->workers());
  visual::Camera camera(scene, simulation->model(), assets, 2);
  visual::CameraPose pose;
  for_each_frame(*simulation, seconds, [&](const Frame& frame) { pose = camera.update(frame); });
  return pose;
}

/// The larger of a point's horizontal and vertical offsets from the image center, where 1 is the
/// edge.
double off_center(const visual::CameraPose& pose, const Vec3d& point) {
  const Vec3d offset = point - pose.eye;
  return std::max(std::abs(dot(offset, pose.right)), 2 * std::abs(dot(offset, pose.up))) *
         pose.focal / dot(offset, pose.forward);
}

::testing::AssertionResult is_near(const Vec3d& actual, const Vec3d& expected) {
  return near(to_vec3(actual), expected, 2e-3);
}

TEST(Camera, FramesABoundedWorldByItsBox) {
  const visual::CameraPose pose = pose_at(scene_with("", {"world.boundary=walls"}), 0);
  double furthest = 0;
  for (unsigned k = 0; k < 8; ++k) {
    furthest = std::max(furthest, off_center(pose, Aabb{{-20, -5, -10}, {20, 5, 10}}.corner(k)));
  }
  EXPECT_NEAR(furthest, 1, 1e-6);
  EXPECT_EQ(pose.right.y, 0);
}

TEST(Camera, KeepsTheAgentsOfAnOpenWorldInView) {
  const visual::CameraPose pose = pose_at(scene_with(""), 60);
  EXPECT_THAT(std::max(off_center(pose, {121, 0, 0}), off_center(pose, {0, 4, -60})),
              AllOf(::testing::Gt(0.2), ::testing::Lt(1)));
}

TEST(Camera, PlaysKeyframes) {
  const visual::CameraPose pose = pose_at(scene_with(R"(
      position = { keys = [[0, 0, 0, 10], [2, 0, 0, 20]] }
      look_at = { keys = [[0, 0, 0, 0], [2, 30, 0, 0]] }
      field_of_view = { keys = [[0, 60], [2, 120]] }
      zoom = 3)"),
                                          1);
  EXPECT_TRUE(is_near(pose.eye, {0, 0, 15}));
  EXPECT_TRUE(is_near(pose.forward, {std::sqrt(0.5), 0, -std::sqrt(0.5)}));
  EXPECT_NEAR(pose.focal, 1.5, 1e-9);
}

TEST(Camera, OrbitsByTheIntegralOfItsRate) {
  const std::string fixed = "position = [1, 3, 10]\nlook_at = [1, 0, 0]\n";
  EXPECT_TRUE(is_near(pose_at(scene_with(fixed + "orbit = 45"), 2).eye, {11, 3, 0}));
  // 90 degrees while it speeds up, and 90 more in the next second.
  for (const char* fps : {"time.fps=1", "time.fps=24"}) {
    const Scene scene = scene_with(fixed + "orbit = { keys = [[0, 0], [2, 90]] }", {fps});
    EXPECT_TRUE(is_near(pose_at(scene, 3).eye, {1, 3, -10}));
  }
}

TEST(Camera, LooksAtATargetOrASpecies) {
  const std::string fixed = "position = [0, 0, 10]\n";
  EXPECT_LT(off_center(pose_at(scene_with(fixed + "look_at = 'lure'"), 3), {0, 3, 0}), 1e-4);
  EXPECT_LT(off_center(pose_at(scene_with(fixed + "look_at = 'fish'"), 3), {7, 0, 0}), 1e-4);
}

TEST(Camera, FollowsAtAnOffsetWithNoLag) {
  const std::string offset = "offset = [0, 1, -5]\n";
  EXPECT_TRUE(is_near(pose_at(scene_with(offset + "follow = 'bird'"), 2).eye, {0, 5, -7}));
  EXPECT_TRUE(is_near(pose_at(scene_with(offset + "follow = true"), 2).eye, {2.5, 3, -6}));
  EXPECT_TRUE(is_near(pose_at(scene_with(offset + "follow = 'lure'"), 2).eye, {0, 3, -5}));
  // The offset from one agent is in its own frame, where -z is behind it.
  EXPECT_TRUE(is_near(pose_at(scene_with(offset + "follow = 0"), 2).eye, {0, 1, 0}));
}

TEST(Camera, IgnoresItsPositionAndLookAtPointWhenFollowing) {
  const visual::CameraPose pose =
      pose_at(scene_with("position = [0, 0, 99]\nlook_at = [50, 0, 0]\nfollow = 0"), 2);
  EXPECT_LT(off_center(pose, {5, 0, 0}), 1e-4);
  EXPECT_LT(length(pose.eye - Vec3d(5, 0, 0)), 20);
}

TEST(Camera, ReadsItsMotionAndFieldOfViewFromGltf) {
  const ScratchDir folder;
  GltfBuilder gltf;
  gltf.animate("dolly", 0, "translation", "LINEAR", {0, 2}, {0, 0, 0, 400, 200, 0});
  // It is rotated 90 degrees about y, so it looks down -x. The tangent of half its field of view is
  // 1/2.
  std::string json = gltf.json(
      R"({"name": "Cam", "camera": 0, "rotation": [0, 0.70710678, 0, 0.70710678]})", "data.bin");
  json.insert(1, R"("cameras": [{"type": "perspective",
      "perspective": {"yfov": 0.927295218, "znear": 0.1}}],)");
  static_cast<void>(folder.write("data.bin", gltf.data()));
  const std::string motion = fmt::format("units = 'cm'\nmotion = {{ file = '{}', node = 'Cam' }}\n",
                                         folder.write("shot.gltf", json).string());
  const visual::CameraPose pose = pose_at(scene_with(motion), 1);
  EXPECT_TRUE(is_near(pose.eye, {2, 1, 0}));
  EXPECT_TRUE(is_near(pose.forward, {-1, 0, 0}));
  EXPECT_TRUE(is_near(pose.up, {0, 1, 0}));
  EXPECT_NEAR(pose.focal, 1, 1e-6);
  EXPECT_NEAR(pose_at(scene_with(motion + "field_of_view = 90"), 1).focal, 0.5, 1e-6);
}

TEST(Camera, RejectsInvalidKeys) {
  const auto error_for = [](const std::string& camera) {
    return refusal([&] { pose_at(scene_with(camera), 0); });
  };
  EXPECT_THAT(error_for("follow = 'fsh'"),
              AllOf(HasSubstr("test.toml:13"), HasSubstr("\"fish\"?")));
  EXPECT_THAT(error_for("look_at = [1, 2]"), HasSubstr("the world is 3D"));
  EXPECT_THAT(error_for("motion = { file = 'a.glb', node = 'b' }"), HasSubstr("names that file"));
  EXPECT_THAT(error_for("field_of_view = 180"), HasSubstr("0.1 to 170"));
}

}  // namespace
}  // namespace shoal::core::test
