#pragma once

#include <memory>
#include <span>
#include <string>

#include "core/base/image.hpp"
#include "core/model/state/frame.hpp"
#include "visual/camera.hpp"
#include "visual/isosurface/isosurface.hpp"

namespace shoal::render {

/// Renders the frames of one run offscreen with Vulkan. The constructor's arguments must outlive
/// it.
class Renderer {
 public:
  /// Throws if there is no Vulkan driver. `device` is as in `Options`. To draw device-resident
  /// frames, it must be the device that holds their agents.
  Renderer(const Scene& scene, const Model& model, const visual::RenderAssets& assets,
           ImageSize size, const ThreadPool& workers, std::string_view device = {});
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer();

  /// An upper bound on the host memory used per agent.
  static std::size_t bytes_per_agent();
  [[nodiscard]] std::string device_name() const;

  /// Advances the camera and the trails. Call with every frame in order, drawn or not. Returns the
  /// pose of the scene's camera, even if `override_pose` is used for drawing.
  visual::CameraPose update(const Frame& frame,
                            const std::optional<visual::CameraPose>& override_pose = {});
  /// Like `update`, when only a subset of the agents is drawn. The camera still tracks them all.
  void update_subset(const Frame& whole, const Frame& subset);
  /// Draws the frame last passed to `update`, with its isosurfaces. Reuses the image's memory.
  void draw(const Frame& frame, std::span<const visual::Isosurface> isosurfaces, Image& picture);

  /// Saves the state of the camera, trails and shadow bounds, so that a run can resume.
  void save(BinaryWriter& out) const;
  void restore(BinaryReader& in);

  /// Call after the scene or the model has been replaced by one with the same world, species,
  /// meshes, surfaces and look.
  void refresh(bool has_new_camera);
  /// Takes over the obstacle meshes that another renderer has uploaded to the same device.
  void adopt_meshes(Renderer& previous);
  /// The number of obstacle meshes built so far, including those of the renderers it took over
  /// from.
  [[nodiscard]] std::size_t meshes_built() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace shoal::render
