#include "io/assets/sky_file.hpp"

#include <algorithm>
#include <functional>

#include "core/base/color.hpp"
#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/text.hpp"
#include "core/geometry/transform.hpp"
#include "io/assets/images/image_file.hpp"
#include "io/assets/images/radiance_file.hpp"
#include "platform/input_file.hpp"

namespace shoal::io {
namespace {

/// A plain 2D image. It borrows Panorama's fields but not its projection.
using LinearImage = visual::Panorama;
using SizeCheck = std::function<void(int width, int height)>;

LinearImage allocate_image(int width, int height, bool is_hdr, const std::string& name) {
  const std::size_t pixels = static_cast<std::size_t>(width) * height;
  require_memory(static_cast<double>(pixels * sizeof(Vec3)), name, "the sky",
                 "use a smaller picture");
  return {width, height, std::vector<Vec3>(pixels), is_hdr};
}

/// Calls `check` before decoding, and downsamples the image to at most `max_width`.
LinearImage read_image(const std::filesystem::path& path, int max_width, const SizeCheck& check) {
  const std::string name = path.string();
  const std::string bytes = platform::read_bytes(path, kMaxImageFileBytes);
  const auto kept_size = [&](const auto& file) {
    check(file.width(), file.height());
    const int width = std::min(file.width(), max_width);
    return std::pair<int, int>(width, std::int64_t{file.height()} * width / file.width());
  };
  if (RadianceFile::has_signature(bytes)) {
    RadianceFile file(bytes, name);
    const int full_width = file.width();
    const auto [width, height] = kept_size(file);
    return {width, height, resized(std::move(file).decode(), full_width, width, height), true};
  }
  if (bytes.empty()) refuse(name, "is empty; save or copy it again");
  if (!ImageFile::has_signature(bytes)) {
    refuse(name, "is not Radiance HDR, PNG, JPEG or WebP; save it as one of those");
  }
  const ImageFile file(bytes, name);
  const auto [width, height] = kept_size(file);
  const Image image = resized(file.decode(), width, height);
  std::array<float, 256> linear{};
  for (int srgb = 0; srgb < 256; ++srgb) linear[srgb] = static_cast<float>(to_linear(srgb));
  LinearImage result = allocate_image(width, height, false, name);
  for (std::size_t k = 0; k < result.radiance.size(); ++k) {
    const std::uint8_t* pixel = &image.rgba[4 * k];
    result.radiance[k] = {linear[pixel[0]], linear[pixel[1]], linear[pixel[2]]};
  }
  return result;
}

visual::Panorama read_panorama(const std::filesystem::path& file) {
  return read_image(file, visual::Panorama::kMaxWidth, [&](int width, int height) {
    if (std::abs(static_cast<double>(width) / height - 2) <= 0.2) return;
    refuse(file.string(),
           "is {} × {}, and a panorama is twice as wide as it is high; use an equirectangular "
           "picture, or name the six faces of a cube as six files",
           width, height);
  });
}

/// `right` and `down` range from -1 to 1.
Vec3d sample_bilinear(const LinearImage& face, double right, double down) {
  const int last = face.width - 1;
  const double x = std::clamp<double>((right + 1) / 2 * face.width - 0.5, 0, last);
  const double y = std::clamp<double>((down + 1) / 2 * face.width - 0.5, 0, last);
  const auto along_row = [&](int row) {
    const Vec3* pixels = &face.radiance[static_cast<std::size_t>(std::min(row, last)) * face.width];
    const auto column = static_cast<int>(x);
    return (column + 1 - x) * to_vec3d(pixels[column]) +
           (x - column) * to_vec3d(pixels[std::min(column + 1, last)]);
  };
  const auto row = static_cast<int>(y);
  return (row + 1 - y) * along_row(row) + (y - row) * along_row(row + 1);
}

/// Uses the OpenGL and Vulkan cube map layout, which is left-handed as seen from inside. So its +z
/// face, the front, lies towards -z here, where the center of a panorama is.
Vec3d sample_cube_map(const std::vector<LinearImage>& faces, const Vec3d& direction) {
  const Vec3d size = abs(direction);
  const auto [x, y, z] = (1 / max_component(size)) * Vec3d(direction.x, direction.y, -direction.z);
  if (size.x >= std::max(size.y, size.z)) return sample_bilinear(faces[x > 0 ? 0 : 1], -x * z, -y);
  if (size.y >= size.z) return sample_bilinear(faces[y > 0 ? 2 : 3], x, y * z);
  return sample_bilinear(faces[z > 0 ? 4 : 5], z * x, -y);
}

visual::Panorama read_cube_map(std::span<const std::filesystem::path> files) {
  std::vector<LinearImage> faces;
  int side = 0;
  for (const std::filesystem::path& file : files) {
    faces.push_back(read_image(file, visual::Panorama::kMaxWidth / 4, [&](int width, int height) {
      if (side == 0) side = width;
      if (width == side && height == side) return;
      refuse(file.string(),
             "is {0} × {1}, and the faces of a cube are squares of one size; make it {2} × {2}",
             width, height, side);
    }));
    if (faces.back().is_hdr != faces.front().is_hdr) {
      refuse(file.string(), "the faces mix HDR with other formats; save all six in one format");
    }
  }
  visual::Panorama sky =
      allocate_image(4 * faces[0].width, 2 * faces[0].width, faces[0].is_hdr, files[0].string());
  auto pixel = sky.radiance.begin();
  for (int y = 0; y < sky.height; ++y) {
    for (int x = 0; x < sky.width; ++x) {
      *pixel++ = to_vec3(sample_cube_map(
          faces, visual::Panorama::direction((x + 0.5) / sky.width, (y + 0.5) / sky.height)));
    }
  }
  return sky;
}

}  // namespace

visual::Panorama read_sky(std::span<const std::filesystem::path> files) {
  if (files.size() == 1) return read_panorama(files[0]);
  if (files.size() == 6) return read_cube_map(files);
  refuse(files.empty() ? "the sky" : files[0].string(),
         "a sky of {} cannot be read; name one panorama, or the six faces of a cube",
         pluralize(files.size(), "file"));
}

}  // namespace shoal::io
