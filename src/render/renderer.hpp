#pragma once

#include <memory>
#include <span>
#include <string>

#include "core/base/image.hpp"
#include "core/model/state/frame.hpp"
#include "visual/camera.hpp"
#include "visual/isosurface/skin.hpp"

namespace shoal::core {

/// Draws the frames of one take, with no display. All that it is given must outlive it.
class Renderer {
 public:
  /// Refuses a machine with no Vulkan driver. `device` is as in `Options`, and must be that which
  /// holds the agents of any frame that is held.
  Renderer(const Scene& scene, const Model& model, const Scenery& scenery, ImageSize size,
           const Workers& workers, std::string_view device = {});
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer();

  /// What it may take of the machine's memory.
  static std::size_t bytes_per_agent();
  [[nodiscard]] std::string device_name() const;

  /// Call with each frame in turn, drawn or not: the camera and the trails follow them all.
  /// Returns the scene's own shot, for which `instead` may stand in.
  Shot watch(const Frame& frame, const std::optional<Shot>& instead = {});
  /// The same where only some of a frame's agents are to be drawn. The camera sees them all.
  void watch_part(const Frame& whole, const Frame& part);
  /// Draws the frame that was last watched, with its skins. `picture`'s memory is reused.
  void draw(const Frame& frame, std::span<const Skin> skins, Image& picture);

  /// What it has watched so far, for a resumed take.
  void save(Packer& out) const;
  void restore(Unpacker& in);

  /// Call when the scene or the model has been assigned another with the same world, species,
  /// figures, surfaces and look.
  void refresh(bool has_new_camera);
  /// Takes over the obstacles that another renderer on the same device has made ready.
  void inherit(Renderer& earlier);
  /// How many obstacles it, and those that it inherited from, have had to make ready.
  [[nodiscard]] std::size_t forms_made() const;

 private:
  class Painters;
  std::unique_ptr<Painters> painters_;
};

}  // namespace shoal::core
