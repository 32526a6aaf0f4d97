#pragma once

#include <memory>
#include <span>
#include <string>

#include "core/base/image.hpp"
#include "core/model/state/frame.hpp"
#include "core/sim/simulation.hpp"
#include "visual/camera.hpp"
#include "visual/isosurface/isosurface.hpp"

namespace shoal::render {

/// Renders the frames of one run offscreen with Vulkan, for every front end. The scene, the model
/// and the workers must outlive it.
class FrameRenderer {
 public:
  struct Config {
    ImageSize size;
    /// As in `Options`. Frames that another device holds are read back.
    std::string device;
    bool has_spotlight = false;  ///< at the camera
    bool is_draft = false;       ///< has coarser meshes, and no lens blur, bloom or shade
  };

  /// Loads the scene's models and sky. Throws if there is no Vulkan driver.
  FrameRenderer(const Scene& scene, const Model& model, const visual::RenderAssetLoader& loader,
                const ThreadPool& workers, const Config& config);
  /// Any edit of the simulation's scene invalidates it, except moving an obstacle or a target.
  FrameRenderer(const Simulation& simulation, const visual::RenderAssetLoader& loader,
                ImageSize size)
      : FrameRenderer(simulation.scene(), simulation.model(), loader, simulation.workers(),
                      {size, simulation.options().device}) {}
  FrameRenderer(const FrameRenderer&) = delete;
  FrameRenderer& operator=(const FrameRenderer&) = delete;
  ~FrameRenderer();

  /// An upper bound on the host memory used per agent.
  static std::size_t bytes_per_agent();
  [[nodiscard]] std::string device_name() const;
  [[nodiscard]] visual::RenderAssets& assets() { return assets_; }
  [[nodiscard]] const visual::RenderAssets& assets() const { return assets_; }

  /// Advances the camera and the trails. Call with every frame in order, drawn or not. Returns the
  /// pose of the scene's camera, even if `override_pose` is used for drawing.
  visual::CameraPose update(const Frame& frame,
                            const std::optional<visual::CameraPose>& override_pose = {});
  /// Like `update`, when only a subset of the agents is drawn. The camera still tracks them all.
  void update_subset(const Frame& whole, const Frame& subset);
  /// Draws the frame last passed to `update`, and reuses the image's memory. It meshes the frame's
  /// isosurfaces, unless the caller already has them.
  void draw(const Frame& frame, Image& image,
            std::optional<std::span<const visual::Isosurface>> isosurfaces = {});
  /// Updates and draws in one call.
  Image render(const Frame& frame) {
    Image image;
    update(frame);
    draw(frame, image);
    return image;
  }

  /// Saves the state of the camera, trails and shadow bounds, so that a run can resume.
  void save(BinaryWriter& out) const;
  void restore(BinaryReader& in);

  /// Call after the scene or the model has been replaced by one with the same world, species,
  /// meshes, surfaces and look.
  void refresh(bool has_new_camera);
  /// Takes over the obstacle meshes that another renderer has uploaded to the same device.
  void adopt_meshes(FrameRenderer& previous);
  /// The number of obstacle meshes built so far, including those of the renderers it took over
  /// from.
  [[nodiscard]] std::size_t meshes_built() const;

 private:
  class Impl;
  visual::RenderAssets assets_;
  std::unique_ptr<Impl> impl_;
};

}  // namespace shoal::render
