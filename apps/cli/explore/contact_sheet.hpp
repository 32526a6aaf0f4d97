#pragma once

#include <span>

#include "core/base/image.hpp"

namespace shoal::core {

/// Tiles images of equal size into a grid, and numbers them from 1.
Image contact_sheet(std::span<const Image> pictures);

}  // namespace shoal::core
