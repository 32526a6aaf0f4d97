#include "io/assets/sky_file.hpp"

#include <fmt/core.h>

#include "support/image_encoding.hpp"
#include "support/support.hpp"

namespace shoal::core::test {
namespace {

Image gray(int width, int height, std::uint8_t srgb) {
  return {width, height, std::vector<std::uint8_t>(4 * width * height, srgb)};
}

class SkyFiles : public ::testing::Test {
 protected:
  visual::Panorama read(const std::vector<std::string>& images) {
    std::vector<std::filesystem::path> files(images.size());
    for (std::size_t k = 0; k < files.size(); ++k)
      files[k] = folder_.write(fmt::format("sky{}", k), images[k]);
    return io::read_sky(files);
  }
  std::string refused(const std::vector<std::string>& images) {
    return refusal([&] { read(images); });
  }

  ScratchDir folder_;
};

TEST_F(SkyFiles, HaveMinusZInTheMiddleAndPlusXToItsRight) {
  EXPECT_TRUE(near(to_vec3(visual::Panorama::direction(0.5, 0.5)), {0, 0, -1}, 1e-6));
  EXPECT_TRUE(near(to_vec3(visual::Panorama::direction(0.75, 0.5)), {1, 0, 0}, 1e-6));
  EXPECT_TRUE(near(to_vec3(visual::Panorama::direction(0.3, 0)), {0, 1, 0}, 1e-6));
}

TEST_F(SkyFiles, InHdrKeepTheirRadiance) {
  // Rows under 8 pixels are stored raw, and wider ones run-length encoded.
  for (const int width : {4, 300}) {
    std::vector<float> rgb(3 * width * width / 2, 0.25);
    std::ranges::copy(std::array{4096, 2048, 32}, &rgb[3 * (width + 2)]);
    const visual::Panorama sky = read({hdr_of(width, width / 2, rgb)});
    EXPECT_TRUE(sky.is_hdr);
    EXPECT_EQ(sky.radiance.at(width + 2), (Vec3{4096, 2048, 32}));
    EXPECT_EQ(std::ranges::count(sky.radiance, Vec3{0.25, 0.25, 0.25}), width * width / 2 - 1);
  }
}

TEST_F(SkyFiles, InSrgbAreConvertedToLinear) {
  for (const std::string& bytes : {png_of(gray(16, 8, 188)), jpeg_of(gray(16, 8, 188))}) {
    const visual::Panorama sky = read({bytes});
    EXPECT_FALSE(sky.is_hdr);
    EXPECT_TRUE(near(sky.radiance.at(127), Vec3d(0.503), 0.002));
  }
}

TEST_F(SkyFiles, ThatAreTooWideAreShrunk) {
  if (test_size(0, 1) == 0) GTEST_SKIP() << "takes 800 MB, and so is left to the full run";
  // Each row is 66 runs of 125 pixels of 0.5 = 128/256 × 2⁰, in each of its four bytes.
  std::string row = {2, 2, 8250 / 256, 8250 % 256};
  for (int run = 0; run < 4 * 66; ++run) row += "\xFD\x80";
  std::string file = "#?RADIANCE\n\n-Y 4125 +X 8250\n";
  for (int y = 0; y < 4125; ++y) file += row;
  const visual::Panorama sky = read({file});
  EXPECT_EQ(sky.radiance.size(), 8192 * 4096);
  EXPECT_TRUE(near(sky.radiance.back(), Vec3d(0.5), 1e-5));
}

TEST_F(SkyFiles, AsCubeMapsAreNotMirroredFromInside) {
  // Red identifies the face, green increases to the right and blue toward the bottom.
  constexpr int kSide = 32;
  std::vector<std::string> faces;
  for (int face = 0; face < 6; ++face) {
    std::vector<float> rgb;
    for (int k = 0; k < kSide * kSide; ++k) {
      for (const int part : {face, k % kSide, k / kSide}) rgb.push_back(part);
    }
    faces.push_back(hdr_of(kSide, kSide, rgb));
  }
  const visual::Panorama sky = read(faces);
  ASSERT_EQ(sky.width, 4 * kSide);
  // Someone who faces -z turns right, left, up, down, not at all, and round. Each time they look
  // half way to the right of the face's middle, and a quarter of the way down from it.
  const std::vector<Vec3d> directions = {{1, -0.25, 0.5}, {-1, -0.25, -0.5}, {0.5, 1, -0.25},
                                         {0.5, -1, 0.25}, {0.5, -0.25, -1},  {-0.5, -0.25, 1}};
  for (int face = 0; face < 6; ++face) {
    const Vec3d direction = scalar::Algebra().unit(directions[face]);
    const int x = (0.5 + std::atan2(direction.x, -direction.z) / (2 * M_PI)) * sky.width;
    const int y = std::acos(direction.y) / M_PI * sky.height;
    const Vec3 linear = sky.radiance.at(y * sky.width + x);
    EXPECT_FLOAT_EQ(linear.x, face);
    EXPECT_TRUE(near(linear, Vec3d(face, 23.5, 19.5), 1)) << face;
  }
}

TEST_F(SkyFiles, FromAnotherProgramOpen) {
  const std::filesystem::path file = test_data("polyhaven-sky/aristea_wreck_puresky_1k.hdr");
  if (file.empty()) GTEST_SKIP() << kNoTestData;
  const visual::Panorama sky = io::read_sky({&file, 1});
  ASSERT_EQ(sky.radiance.size(), 1024 * 512);
  const auto brightest = std::ranges::max_element(sky.radiance, {}, &Vec3::y);
  EXPECT_GT(brightest->y, 1);
  EXPECT_LT((brightest - sky.radiance.begin()) / 1024, 256) << "the sun is above the horizon";
}

TEST_F(SkyFiles, AreRefusedWithTheirCause) {
  const std::string square = png_of(gray(4, 4, 0));
  EXPECT_THAT(refused({square}), AllOf(HasSubstr("sky0: is 4 × 4"), HasSubstr("twice as wide")));
  EXPECT_THAT(refused({square, square}), HasSubstr("six faces"));
  EXPECT_THAT(refused({"v/1\x01"}), HasSubstr("sky0: is not Radiance HDR, PNG, JPEG or WebP"));
  EXPECT_THAT(refused({"#?RADIANCE\n\n-Y 1000000 +X 2000000\n"}), HasSubstr("of memory"));
  std::vector faces(6, square);
  faces[3] = png_of(gray(8, 8, 0));
  EXPECT_THAT(refused(faces), AllOf(HasSubstr("sky3: is 8 × 8"), HasSubstr("make it 4 × 4")));
  faces[3] = hdr_of(4, 4, std::vector<float>(48));
  EXPECT_THAT(refused(faces), HasSubstr("sky3: the faces mix"));
}

TEST_F(SkyFiles, ThatAreTruncatedAnywhereAreRefusedByName) {
  std::string png = png_of(gray(16, 8, 9));
  png.resize(png.size() - 4);  // the checksum of its last chunk, which is empty
  for (const std::string& bytes :
       {png, jpeg_of(gray(16, 8, 9)), hdr_of(4, 2, std::vector(24, 1.0F)),
        hdr_of(16, 8, std::vector(384, 1.0F))}) {
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      ASSERT_THAT(refused({bytes.substr(0, size)}), HasSubstr("sky0: is ")) << size;
    }
  }
}

}  // namespace
}  // namespace shoal::core::test
