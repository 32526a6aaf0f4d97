#include "io/assets/model_formats.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "io/assets/assimp/assimp_model.hpp"
#include "io/assets/gltf/gltf_model.hpp"

namespace shoal::io {

bool is_gltf(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return extension == ".glb" || extension == ".gltf";
}

std::unique_ptr<ModelFile> open_model_file(const std::filesystem::path& file, Materials materials) {
  const std::vector<std::string> known = {".fbx", ".glb", ".gltf", ".obj", ".ply", ".stl"};
  if (std::ranges::find(known, lower_case(file.extension().string())) == known.end()) {
    refuse(file.string(), "the extension names no mesh format; use {}", list_choices(known));
  }
  if (is_gltf(file)) return std::make_unique<GltfModel>(file);
  return open_assimp_model(file, materials);
}

}  // namespace shoal::io
