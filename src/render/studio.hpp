#pragma once

#include <string_view>

#include "gpu/device/commands.hpp"
#include "render/layout.hpp"
#include "visual/scenery.hpp"

namespace shoal::core::render {

/// Looks up compiled SPIR-V by the name of its source file in `shaders`.
gpu::Shader shader(std::string_view name);

/// What all passes share: the scene, the device, and the options that shaders are specialized for.
struct Studio {
  Studio(const Scene& given_scene, const Model& given_model, const Scenery& given_scenery,
         const Workers& given_workers, const gpu::Device& given_device);

  /// Creates a pipeline for the color pass or, with no fragment shader, for a shadow map.
  [[nodiscard]] gpu::Pipeline pipeline(gpu::Drawing drawing, std::uint32_t variant = 0) const;
  /// Creates a pipeline for strips of `LineVertex`. `width` is in output pixels.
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
  bool skins_cast;  ///< into the obstacles' shadow map
  bool set_casts;
  bool agents_cast;
  /// Antialiasing uses MSAA or, where that is too slow, a supersampled layer for the agents.
  int samples = 1;
  int fineness = 1;
  Setting setting;
};

}  // namespace shoal::core::render
