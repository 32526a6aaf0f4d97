// Loads third-party animal models with default settings. Expected features are those of the real
// animals. Expected colors are the files' color factors, converted to sRGB independently.
#include "io/assets/animated_mesh_file.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

class AnimalFiles : public ::testing::Test {
 protected:
  /// False if the file is not there. Checks what holds for every animal.
  bool load(const std::string& name, const std::string& clip) {
    if (test_data(name).empty()) return false;
    mesh_ = io::read_animated_mesh_file({test_data(name)});
    EXPECT_THAT(mesh_.animation_summary, HasSubstr(clip));
    EXPECT_THAT(mesh_.attributes, ::testing::Each(::testing::Field(
                                      &visual::AnimatedMesh::VertexAttributes::tint, 0)));
    EXPECT_LE(mesh_.lods[2].size(), 3 * 60);

    Vec3d size;
    Vec3d center;
    for (const auto& pose : mesh_.poses) {
      Aabb extent;
      for (const auto& [position, normal] : pose) extent.include(to_vec3d(position));
      size = add_scaled(size, 1.0 / mesh_.poses.size(), extent.size());
      center = add_scaled(center, 1.0 / mesh_.poses.size(), extent.center());
    }
    EXPECT_NEAR(size.z, 1, 1e-4);
    EXPECT_LT(length(center), 1e-4);
    return true;
  }

  /// The centroid, over the cycle, of the vertices with this color or texel. NaN if there are none.
  [[nodiscard]] Vec3d centroid_of(const std::function<bool(Color)>& is_wanted) const {
    Vec3d sum;
    double count = 0;
    for (const std::uint32_t index : mesh_.lods[0]) {
      if (!is_wanted(color_of(mesh_.attributes[index]))) continue;
      for (const auto& pose : mesh_.poses) sum = sum + to_vec3d(pose[index].position);
      count += mesh_.poses.size();
    }
    return (1 / count) * sum;
  }
  [[nodiscard]] Vec3d centroid_of(Color wanted) const {
    return centroid_of([&](Color color) { return color == wanted; });
  }

  /// The bounds of the path of the vertex that reaches farthest along `direction`.
  [[nodiscard]] Aabb tip_path_bounds(const Vec3d& direction, int level = 0) const {
    const auto path = [&](std::uint32_t index) {
      Aabb extent;
      for (const auto& pose : mesh_.poses) extent.include(to_vec3d(pose[index].position));
      return extent;
    };
    return path(std::ranges::max(mesh_.lods[level], {}, [&](std::uint32_t index) {
      return std::max(dot(path(index).low, direction), dot(path(index).high, direction));
    }));
  }

  [[nodiscard]] Color color_of(const visual::AnimatedMesh::VertexAttributes& attributes) const {
    if (attributes.texture < 0) return attributes.color;
    const Image& image = mesh_.textures.at(attributes.texture);
    const auto index = [&](float x) {
      return static_cast<int>((x - std::floor(x)) * (image.width - 1));
    };
    const std::uint8_t* texel =
        &image.rgba.at(4 * (index(attributes.v) * image.width + index(attributes.u)));
    return {texel[0], texel[1], texel[2]};
  }

  visual::AnimatedMesh mesh_;
};

TEST_F(AnimalFiles, TheFishHasARedBackAndWagsItsTail) {
  if (!load("quaternius/Fish1.glb", "Swim")) GTEST_SKIP() << kNoTestData;
  EXPECT_GT(centroid_of(Color{209, 146, 121}).y, centroid_of(Color{195, 209, 201}).y + 0.03);
  EXPECT_GT(tip_path_bounds({0, 0, -1}).size().x, 0.05 + tip_path_bounds({0, 0, 1}).size().x);
}

TEST_F(AnimalFiles, TheClownfishHasItsEyesInFront) {
  if (!load("quaternius/Clownfish.glb", "Swimming_Normal")) GTEST_SKIP() << kNoTestData;
  EXPECT_GT(centroid_of(Color{22, 22, 22}).z, 0.25);
  EXPECT_GT(centroid_of(Color{22, 22, 22}).y, tip_path_bounds({0, 0, 1}).center().y);
  EXPECT_GT(tip_path_bounds({0, 0, -1}).size().x, 0.05);
}

TEST_F(AnimalFiles, TheMantaIsBlueAboveAndFlapsAheadOfItsTail) {
  if (!load("quaternius/Manta_ray.glb", "Swim")) GTEST_SKIP() << kNoTestData;
  EXPECT_GT(centroid_of(Color{72, 98, 141}).y, centroid_of(Color{231, 231, 231}).y);
  EXPECT_GT(tip_path_bounds({1, 0, 0}).center().z, 0.05);
  EXPECT_GT(tip_path_bounds({1, 0, 0}).size().y, 0.1);
}

TEST_F(AnimalFiles, ThePhoenixHasAGreenBreastInFrontAndWingsAtEveryLod) {
  if (!load("sketchfab-phoenix/phoenix_bird.glb", "Take 001")) GTEST_SKIP() << kNoTestData;
  EXPECT_GT(centroid_of([](Color c) { return c[1] > c[0] + 30; }).z, 0.15);
  EXPECT_GT(tip_path_bounds({0, 0, 1}).center().y, tip_path_bounds({0, 0, -1}).center().y);
  for (const int level : {0, 1, 2}) {
    for (const double side : {-1, 1}) EXPECT_GT(tip_path_bounds({side, 0, 0}, level).size().y, 0.4);
  }
}

TEST_F(AnimalFiles, TheFoxRunsOnDarkFeetWithItsEarsInFront) {
  if (!load("khronos-via-bevy/Fox.glb", "Run")) GTEST_SKIP() << kNoTestData;
  const Vec3d orange = centroid_of([](Color c) { return c[0] > 180 && c[2] < 100; });
  EXPECT_GT(orange.y, centroid_of([](Color c) { return c[0] < 100; }).y + 0.1);
  const auto height = [](const visual::AnimatedMesh::Vertex& vertex) { return vertex.position.y; };
  EXPECT_GT(std::ranges::max(mesh_.poses[0], {}, height).position.z, 0.2);
  EXPECT_GT(tip_path_bounds({0, -1, 0}).size().z, 0.2);
}

TEST_F(AnimalFiles, TheStarlingThatLiesAlongXFliesBeakFirst) {
  const std::filesystem::path file = test_data("flock2/starling_low_poly.obj");
  if (file.empty()) GTEST_SKIP() << kNoTestData;
  mesh_ = io::read_animated_mesh_file({.file = file, .wiggle = 0});
  // In the file it is 0.504 wide and 0.207 long, and its beak is higher than its tail.
  EXPECT_NEAR(tip_path_bounds({1, 0, 0}).high.x, 0.252 / 0.207, 0.01);
  EXPECT_GT(tip_path_bounds({0, 0, 1}).high.y, tip_path_bounds({0, 0, -1}).high.y);
}

TEST_F(AnimalFiles, TheFbxFishOpensWithoutItsTexture) {
  const std::filesystem::path file = test_data("vivianmenard-boids/fish.fbx");
  if (file.empty()) GTEST_SKIP() << kNoTestData;
  mesh_ = io::read_animated_mesh_file({file});
  EXPECT_THAT(mesh_.warnings,
              ElementsAre(AllOf(HasSubstr("its texture"), HasSubstr("is missing"))));
  EXPECT_GT(tip_path_bounds({0, 0, -1}).size().x, 0.02 + tip_path_bounds({0, 0, 1}).size().x);
}

}  // namespace
}  // namespace shoal::core::test
