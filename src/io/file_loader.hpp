#pragma once

#include "visual/render_asset_loader.hpp"

namespace shoal::io {

/// Loads a scene's assets from the disk, in every format that this build reads.
const visual::RenderAssetLoader& file_loader();

}  // namespace shoal::io
