#include "support/image_encoding.hpp"

#ifndef __clang_analyzer__  // which would report on stb's own code
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#endif
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image_write.h>
#include <webp/encode.h>

namespace shoal::core::test {
namespace {

void append(void* file, void* bytes, int size) {
  static_cast<std::string*>(file)->append(static_cast<const char*>(bytes), size);
}

}  // namespace

std::string png_of(const Image& image) {
  std::string file;
  stbi_write_png_to_func(append, &file, image.width, image.height, 4, image.rgba.data(), 0);
  return file;
}

std::string jpeg_of(const Image& image) {
  std::string file;
  stbi_write_jpg_to_func(append, &file, image.width, image.height, 4, image.rgba.data(), 100);
  return file;
}

std::string webp_of(const Image& image) {
  std::uint8_t* data = nullptr;
  const std::size_t size =
      WebPEncodeLosslessRGBA(image.rgba.data(), image.width, image.height, 4 * image.width, &data);
  std::string bytes(reinterpret_cast<const char*>(data), size);
  WebPFree(data);
  return bytes;
}

std::string hdr_of(int width, int height, const std::vector<float>& rgb) {
  std::string file;
  stbi_write_hdr_to_func(append, &file, width, height, 3, rgb.data());
  return file;
}

}  // namespace shoal::core::test
