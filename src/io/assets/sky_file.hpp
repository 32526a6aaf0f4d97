#pragma once

#include <filesystem>
#include <span>

#include "visual/panorama.hpp"

namespace shoal::io {

/// Reads one equirectangular panorama, or six cube faces in the order right, left, top, bottom,
/// front and back. Each is Radiance HDR, PNG, JPEG or WebP. Throws InputError for a missing or
/// damaged file.
visual::Panorama read_sky(std::span<const std::filesystem::path> files);

}  // namespace shoal::io
