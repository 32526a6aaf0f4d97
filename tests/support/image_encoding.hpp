#pragma once

#include <string>

#include "core/base/image.hpp"

namespace shoal::core::test {

/// These return the bytes of an image file, as encoded by stb or libwebp.
std::string png_of(const Image& image);
std::string jpeg_of(const Image& image);
std::string webp_of(const Image& image);
std::string hdr_of(int width, int height, const std::vector<float>& rgb);

}  // namespace shoal::core::test
