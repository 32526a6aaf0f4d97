#pragma once

#include <filesystem>
#include <string>

#include "core/base/image.hpp"
#include "layers.hpp"

namespace shoal::io {

/// Encodes an sRGB-tagged PNG, with an alpha channel only if `keeps_alpha`.
std::string encode_png(const Image& image, bool keeps_alpha);
void write_png(const std::filesystem::path& path, const Image& image, bool keeps_alpha);

}  // namespace shoal::io
