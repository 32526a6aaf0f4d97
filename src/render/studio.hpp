#pragma once

#include <string_view>

#include "gpu/device/commands.hpp"
#include "render/layout.hpp"
#include "visual/scenery.hpp"

namespace shoal::core::render {

/// SPIR-V, by the name of its file in `shaders`.
gpu::Shader shader(std::string_view name);

/// What the painters share: the scene, the device, and the choices that shaders are compiled for.
struct Studio {
  Studio(const Scene& given_scene, const Model& given_model, const Scenery& given_scenery,
         const Workers& given_workers, const gpu::Device& given_device);

  /// For the picture itself or, with no fragment shader, for a shadow map.
  [[nodiscard]] gpu::Pipeline pipeline(gpu::Drawing drawing, std::uint32_t variant = 0) const;
  /// For strips of `LineVertex`. `width` is in pixels of the picture.
  [[nodiscard]] gpu::Pipeline line_pipeline(float width, bool is_outline) const;
  [[nodiscard]] gpu::Constants constants(std::uint32_t variant) const;

  [[nodiscard]] bool has_set() const { return !scene.obstacles().empty() || scenery.look.floor; }
  /// Whether anything but the backdrop is drawn before the agents.
  [[nodiscard]] bool has_solids() const { return has_set() || scenery.has_skins; }

  const Scene& scene;
  const Model& model;
  const Scenery& scenery;
  const Workers& workers;
  const gpu::Device& device;
  bool is_flat;
  bool skins_cast;  ///< into the shadow map of the set
  bool set_casts;
  bool agents_cast;
  /// Edges are smoothed by samples or, where those are too slow, by a finer layer for the agents.
  int samples = 1;
  int fineness = 1;
  Setting setting;
};

}  // namespace shoal::core::render
