// Loads third-party animal models with default settings. Expected features are those of the real
// animals. Expected colors are the files' color factors, converted to sRGB independently.
#include "io/assets/figure_file.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

class AnimalFiles : public ::testing::Test {
 protected:
  /// False if the file is not there. Checks what holds for every animal.
  bool load(const std::string& name, const std::string& clip) {
    if (test_data(name).empty()) return false;
    figure_ = read_figure_file({test_data(name)});
    EXPECT_THAT(figure_.motion, HasSubstr(clip));
    EXPECT_THAT(figure_.paints, ::testing::Each(::testing::Field(&Figure::Paint::tint, 0)));
    EXPECT_LE(figure_.levels[2].size(), 3 * 60);

    Point size;
    Point center;
    for (const auto& pose : figure_.poses) {
      Extent extent;
      for (const auto& [position, normal] : pose) extent.include(to_point(position));
      size = add_scaled(size, 1.0 / figure_.poses.size(), extent.size());
      center = add_scaled(center, 1.0 / figure_.poses.size(), extent.center());
    }
    EXPECT_NEAR(size.z, 1, 1e-4);
    EXPECT_LT(length(center), 1e-4);
    return true;
  }

  /// The centroid, over the cycle, of the vertices with this color or texel. NaN if there are none.
  [[nodiscard]] Point middle_of(const std::function<bool(Color)>& is_wanted) const {
    Point sum;
    double count = 0;
    for (const std::uint32_t index : figure_.levels[0]) {
      if (!is_wanted(color_of(figure_.paints[index]))) continue;
      for (const auto& pose : figure_.poses) sum = sum + to_point(pose[index].position);
      count += figure_.poses.size();
    }
    return (1 / count) * sum;
  }
  [[nodiscard]] Point middle_of(Color wanted) const {
    return middle_of([&](Color color) { return color == wanted; });
  }

  /// The bounds of the path of the vertex that reaches farthest along `direction`.
  [[nodiscard]] Extent path_of_tip(const Point& way, int level = 0) const {
    const auto path = [&](std::uint32_t index) {
      Extent extent;
      for (const auto& pose : figure_.poses) extent.include(to_point(pose[index].position));
      return extent;
    };
    return path(std::ranges::max(figure_.levels[level], {}, [&](std::uint32_t index) {
      return std::max(dot(path(index).low, way), dot(path(index).high, way));
    }));
  }

  [[nodiscard]] Color color_of(const Figure::Paint& paint) const {
    if (paint.texture < 0) return paint.color;
    const Image& image = figure_.textures.at(paint.texture);
    const auto index = [&](float x) {
      return static_cast<int>((x - std::floor(x)) * (image.width - 1));
    };
    const std::uint8_t* texel = &image.rgba.at(4 * (index(paint.v) * image.width + index(paint.u)));
    return {texel[0], texel[1], texel[2]};
  }

  Figure figure_;
};

TEST_F(AnimalFiles, TheFishHasARedBackAndWagsItsTail) {
  if (!load("quaternius/Fish1.glb", "Swim")) GTEST_SKIP() << kNoTestData;
  EXPECT_GT(middle_of(Color{209, 146, 121}).y, middle_of(Color{195, 209, 201}).y + 0.03);
  EXPECT_GT(path_of_tip({0, 0, -1}).size().x, 0.05 + path_of_tip({0, 0, 1}).size().x);
}

TEST_F(AnimalFiles, TheClownfishHasItsEyesInFront) {
  if (!load("quaternius/Clownfish.glb", "Swimming_Normal")) GTEST_SKIP() << kNoTestData;
  EXPECT_GT(middle_of(Color{22, 22, 22}).z, 0.25);
  EXPECT_GT(middle_of(Color{22, 22, 22}).y, path_of_tip({0, 0, 1}).center().y);
  EXPECT_GT(path_of_tip({0, 0, -1}).size().x, 0.05);
}

TEST_F(AnimalFiles, TheMantaIsBlueAboveAndFlapsAheadOfItsTail) {
  if (!load("quaternius/Manta_ray.glb", "Swim")) GTEST_SKIP() << kNoTestData;
  EXPECT_GT(middle_of(Color{72, 98, 141}).y, middle_of(Color{231, 231, 231}).y);
  EXPECT_GT(path_of_tip({1, 0, 0}).center().z, 0.05);
  EXPECT_GT(path_of_tip({1, 0, 0}).size().y, 0.1);
}

TEST_F(AnimalFiles, ThePhoenixHasAGreenBreastInFrontAndWingsAtEveryLod) {
  if (!load("sketchfab-phoenix/phoenix_bird.glb", "Take 001")) GTEST_SKIP() << kNoTestData;
  EXPECT_GT(middle_of([](Color c) { return c[1] > c[0] + 30; }).z, 0.15);
  EXPECT_GT(path_of_tip({0, 0, 1}).center().y, path_of_tip({0, 0, -1}).center().y);
  for (const int level : {0, 1, 2}) {
    for (const double side : {-1, 1}) EXPECT_GT(path_of_tip({side, 0, 0}, level).size().y, 0.4);
  }
}

TEST_F(AnimalFiles, TheFoxRunsOnDarkFeetWithItsEarsInFront) {
  if (!load("khronos-via-bevy/Fox.glb", "Run")) GTEST_SKIP() << kNoTestData;
  const Point orange = middle_of([](Color c) { return c[0] > 180 && c[2] < 100; });
  EXPECT_GT(orange.y, middle_of([](Color c) { return c[0] < 100; }).y + 0.1);
  const auto height = [](const Figure::Vertex& vertex) { return vertex.position.y; };
  EXPECT_GT(std::ranges::max(figure_.poses[0], {}, height).position.z, 0.2);
  EXPECT_GT(path_of_tip({0, -1, 0}).size().z, 0.2);
}

}  // namespace
}  // namespace shoal::core::test
