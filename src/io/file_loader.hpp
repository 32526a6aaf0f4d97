#pragma once

#include "visual/render_asset_loader.hpp"

namespace shoal::core {

/// Loads a scene's assets from the disk, in every format that this build reads.
const RenderAssetLoader& file_loader();

}  // namespace shoal::core
