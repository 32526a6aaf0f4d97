#pragma once

#include <memory>

#include "api/asset_store.hpp"
#include "visual/render_asset_loader.hpp"

namespace shoal::api {

/// Loads what a scene names from `Assets`, and the rest through another loader.
class MemoryLoader final : public visual::RenderAssetLoader {
 public:
  /// `assets` may be null. `folder` is the scene's, and `others` must outlive this.
  MemoryLoader(std::shared_ptr<const Assets> assets, std::filesystem::path folder,
               const visual::RenderAssetLoader& others)
      : assets_(std::move(assets)), folder_(std::move(folder)), others_(others) {}

  [[nodiscard]] MeshFile load_mesh(const MeshSource& source) const override;
  [[nodiscard]] NodeMotion load_motion(const MotionSource& source) const override;
  [[nodiscard]] VectorGrid load_grid(const std::filesystem::path& file) const override;
  [[nodiscard]] std::optional<PointFile> load_points(
      const std::filesystem::path& file) const override;
  [[nodiscard]] visual::TexturedMesh load_textured_mesh(const MeshSource& source) const override;

  [[nodiscard]] AgentFile load_agents(const Table& world, const Model& model) const override {
    return others_.load_agents(world, model);
  }
  [[nodiscard]] visual::AnimatedMesh load_animated_mesh(
      const AnimatedMeshSource& source) const override {
    return others_.load_animated_mesh(source);
  }
  [[nodiscard]] visual::Panorama load_sky(
      std::span<const std::filesystem::path> files) const override {
    return others_.load_sky(files);
  }

 private:
  /// `read` of the asset that this path names, or else `otherwise()`.
  template <class Read, class Otherwise>
  auto with_asset(const std::filesystem::path& path, const Read& read,
                  const Otherwise& otherwise) const;

  std::shared_ptr<const Assets> assets_;
  std::filesystem::path folder_;
  const visual::RenderAssetLoader& others_;
};

}  // namespace shoal::api
