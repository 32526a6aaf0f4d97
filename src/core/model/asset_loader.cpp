#include "core/model/asset_loader.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace shoal::core {

namespace {

[[noreturn]] void refuse_any_file(const std::filesystem::path& file) {
  refuse(
      file.string(),
      "this build reads no files; hand it over as an asset, or build Shoal with -DSHOAL_FILES=ON");
}

}  // namespace

void AssetLoader::refuse_model_file(const std::filesystem::path& file) {
  refuse(file.string(),
         "this build reads no model or sky files; hand it over as an asset, or build Shoal with "
         "-DSHOAL_MODEL_FILES=ON");
}

std::string MeshSource::key() const {
  std::string text = quote(file.string()) + quote(moved_node);
  for (const std::string& node : nodes) text += quote(node);
  return text;
}

MeshFile AssetLoader::load_mesh(const MeshSource& source) const { refuse_model_file(source.file); }

NodeMotion AssetLoader::load_motion(const MotionSource& source) const {
  refuse_model_file(source.file);
}

AgentFile AssetLoader::load_agents(const Table& /*world*/, const Model& model) const {
  refuse_any_file(model.world.agents);
}

VectorGrid AssetLoader::load_grid(const std::filesystem::path& file) const {
  refuse_any_file(file);
}

std::optional<PointFile> AssetLoader::load_points(const std::filesystem::path& file) const {
  refuse_any_file(file);
}

}  // namespace shoal::core
