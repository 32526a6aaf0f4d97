#pragma once

#include <filesystem>
#include <span>

#include "core/model/asset_loader.hpp"
#include "core/model/compile/compile_species.hpp"
#include "visual/mesh/animated_mesh.hpp"
#include "visual/mesh/textured_mesh.hpp"
#include "visual/panorama.hpp"

namespace shoal::visual {

/// An `AssetLoader` that also loads what only rendering needs. This base class rejects every file.
class RenderAssetLoader : public AssetLoader {
 public:
  [[nodiscard]] virtual AnimatedMesh load_animated_mesh(const AnimatedMeshSource& source) const {
    refuse_model_file(source.file);
  }
  [[nodiscard]] virtual TexturedMesh load_textured_mesh(const MeshSource& source) const {
    refuse_model_file(source.file);
  }
  /// From one panorama, or from the six faces of a cube.
  [[nodiscard]] virtual Panorama load_sky(std::span<const std::filesystem::path> files) const {
    refuse_model_file(files.front());
  }
};

}  // namespace shoal::visual
