#pragma once

#include <span>

#include "core/base/image.hpp"

namespace shoal::core {

/// Pictures of one size in rows, numbered from 1.
Image contact_sheet(std::span<const Image> pictures);

}  // namespace shoal::core
