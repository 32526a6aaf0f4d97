#pragma once

#include <filesystem>
#include <span>

#include "visual/panorama.hpp"

namespace shoal::core {

/// Reads one panorama, or the six faces of a cube in the order +x, -x, +y, -y, +z, -z. Each is
/// Radiance HDR, PNG or JPEG. Refuses a file that is missing or damaged.
Panorama read_sky(std::span<const std::filesystem::path> files);

}  // namespace shoal::core
