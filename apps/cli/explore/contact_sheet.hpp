#pragma once

#include <span>

#include "core/base/image.hpp"
#include "layers.hpp"

namespace shoal::cli {

/// Tiles images of equal size into a grid, and numbers them from 1.
Image contact_sheet(std::span<const Image> images);

}  // namespace shoal::cli
