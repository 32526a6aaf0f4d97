#pragma once

// Binds the core to the optional layers that this build has.
#include <filesystem>
#include <string>

#include "core/scene/scene.hpp"
#include "core/sim/host.hpp"
#include "visual/render_asset_loader.hpp"

namespace shoal::api {

Host native_host();
const visual::RenderAssetLoader& native_loader();
bool reads_model_files();

/// Loads the file of this name or, if there is none, the built-in scene.
Scene load_scene(const std::string& name);
void save_scene(const std::filesystem::path& path, const Scene& scene);

}  // namespace shoal::api
