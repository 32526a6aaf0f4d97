#include "io/assets/images/image_file.hpp"

// stb is private to this file, so that a program may link a version of its own.
#ifndef __clang_analyzer__  // which would report on stb's own code
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_NO_STDIO
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_STATIC
#endif
#pragma GCC diagnostic ignored "-Wunused-function"
#include <fmt/core.h>
#include <stb_image.h>
#include <stb_image_resize.h>
#include <webp/decode.h>

#include <memory>
#include <new>

#include "core/base/memory.hpp"

namespace shoal::io {
namespace {

constexpr std::string_view kJpegStart = "\xFF\xD8";

const stbi_uc* data_of(std::string_view bytes) {
  return reinterpret_cast<const stbi_uc*>(bytes.data());
}

bool is_webp(std::string_view bytes) {
  return bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP";
}

/// Detects a truncated JPEG, which some stb versions silently pad with gray. Segments before the
/// first scan are skipped, because an embedded thumbnail has its own end marker.
bool jpeg_has_end(std::string_view bytes) {
  const stbi_uc* data = data_of(bytes);
  std::size_t at = kJpegStart.size();
  while (at + 4 < bytes.size() && data[at] == 0xFF && data[at + 1] != 0xDA) {
    at += data[at + 1] == 0xFF ? 1 : 2 + 256 * data[at + 2] + data[at + 3];
  }
  return bytes.find("\xFF\xD9", at) != std::string_view::npos;
}

}  // namespace

bool ImageFile::has_signature(std::string_view bytes) {
  return bytes.starts_with("\x89PNG") || bytes.starts_with(kJpegStart) || is_webp(bytes);
}

ImageFile::ImageFile(std::string_view bytes, std::string name)
    : bytes_(bytes), name_(std::move(name)) {
  if (!has_signature(bytes)) {
    throw UndecodableImage(name_ + ": is not PNG, JPEG or WebP; save it as one of those");
  }
  if (bytes.starts_with(kJpegStart) && !jpeg_has_end(bytes)) refuse_damaged();
  const int has_size = is_webp(bytes) ? WebPGetInfo(data_of(bytes), bytes.size(), &width_, &height_)
                                      : stbi_info_from_memory(data_of(bytes), bytes.size(), &width_,
                                                              &height_, nullptr);
  if (has_size == 0) refuse_damaged();
}

void ImageFile::refuse_damaged() const {
  throw UndecodableImage(name_ +
                         ": is cut short, damaged or too large to decode; save or copy it again");
}

Image ImageFile::decode() const {
  constexpr double kBytesPerPixel = 16;  // peak, while inflating a 16-bit PNG
  require_memory(kBytesPerPixel * width_ * height_, name_,
                 fmt::format("{} × {} pixels", width_, height_), "use a smaller picture");
  if (is_webp(bytes_)) {
    std::vector<std::uint8_t> rgba(std::size_t{4} * width_ * height_);
    if (WebPDecodeRGBAInto(data_of(bytes_), bytes_.size(), rgba.data(), rgba.size(), 4 * width_) ==
        nullptr) {
      refuse_damaged();
    }
    return {width_, height_, std::move(rgba)};
  }
  Image image;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(data_of(bytes_), bytes_.size(), &image.width, &image.height, nullptr,
                            4),
      stbi_image_free);
  if (!pixels) refuse_damaged();
  image.rgba.assign(pixels.get(), pixels.get() + std::size_t{4} * image.width * image.height);
  return image;
}

Image resized(Image image, int width, int height) {
  if (image.width == width && image.height == height) return image;
  Image result{width, height, std::vector<std::uint8_t>(std::size_t{4} * width * height)};
  if (stbir_resize_uint8_generic(image.rgba.data(), image.width, image.height, 0,
                                 result.rgba.data(), width, height, 0, 4, 3, 0, STBIR_EDGE_CLAMP,
                                 STBIR_FILTER_BOX, STBIR_COLORSPACE_SRGB, nullptr) == 0) {
    throw std::bad_alloc();
  }
  return result;
}

std::vector<Vec3> resized(std::vector<Vec3> pixels, int old_width, int width, int height) {
  const auto old_height = static_cast<int>(pixels.size() / old_width);
  if (old_width == width && old_height == height) return pixels;
  std::vector<Vec3> result(static_cast<std::size_t>(width) * height);
  if (stbir_resize_float_generic(&pixels[0].x, old_width, old_height, 0, &result[0].x, width,
                                 height, 0, 3, STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_CLAMP,
                                 STBIR_FILTER_BOX, STBIR_COLORSPACE_LINEAR, nullptr) == 0) {
    throw std::bad_alloc();
  }
  return result;
}

}  // namespace shoal::io
