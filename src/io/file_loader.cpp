#include "io/file_loader.hpp"

#include <fmt/core.h>

#include "core/scene/scene_keys.hpp"
#include "io/assets/animated_mesh_file.hpp"
#include "io/assets/mesh_file.hpp"
#include "io/assets/motion_file.hpp"
#include "io/assets/sky_file.hpp"
#include "io/fields/vector_grid_file.hpp"
#include "io/points/agent_table_reader.hpp"

namespace shoal::io {
namespace {

class FileLoader final : public visual::RenderAssetLoader {
 public:
  [[nodiscard]] AgentFile load_agents(const Table& world, const Model& model) const override {
    const std::filesystem::path& file = model.world.agents;
    std::error_code ignored;
    if (!std::filesystem::exists(file, ignored)) {
      world.reject(keys_of<WorldKeys>().agents,
                   fmt::format("names {}, which does not exist; check the path", file.string()));
    }
    return read_agent_table(file, world, model);
  }

  [[nodiscard]] VectorGrid load_grid(const std::filesystem::path& file) const override {
    return read_vector_grid(file);
  }
  [[nodiscard]] std::optional<PointFile> load_points(
      const std::filesystem::path& file) const override {
    return read_point_file(file);
  }
#if SHOAL_MODEL_FILES
  [[nodiscard]] MeshFile load_mesh(const MeshSource& source) const override {
    return read_mesh_file(source);
  }
  [[nodiscard]] NodeMotion load_motion(const MotionSource& source) const override {
    return read_motion_file(source);
  }
  [[nodiscard]] visual::AnimatedMesh load_animated_mesh(
      const AnimatedMeshSource& source) const override {
    return read_animated_mesh_file(source);
  }
  [[nodiscard]] visual::TexturedMesh load_textured_mesh(const MeshSource& source) const override {
    return read_textured_mesh_file(source);
  }
  [[nodiscard]] visual::Panorama load_sky(
      std::span<const std::filesystem::path> files) const override {
    return read_sky(files);
  }
#endif
};

}  // namespace

const visual::RenderAssetLoader& file_loader() {
  static const FileLoader loader;
  return loader;
}

}  // namespace shoal::io
