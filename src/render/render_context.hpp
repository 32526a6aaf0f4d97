#pragma once

#include <string_view>

#include "gpu/device/command_list.hpp"
#include "render/render_types.hpp"
#include "visual/render_assets.hpp"

namespace shoal::render {

/// Looks up compiled SPIR-V by the name of its source file in `shaders`.
gpu::Shader shader(std::string_view name);

/// See `RenderTargets`. If there is only one, it takes both.
enum class Layer { kBase, kAgents };

/// What all passes share: the scene, the device, and the options that shaders are specialized for.
struct RenderContext {
  RenderContext(const Scene& scene_in, const Model& model_in, const visual::RenderAssets& assets_in,
                const ThreadPool& pool_in, const gpu::Device& device_in, bool is_draft);

  /// Creates a pipeline for the color pass or, with no fragment shader, for a shadow map.
  [[nodiscard]] gpu::Pipeline pipeline(gpu::GraphicsPipelineDesc desc, std::uint32_t variant = 0,
                                       Layer layer = Layer::kBase) const;
  /// An agent's velocity or, in x, the attribute that colors it.
  [[nodiscard]] vec3 color_input(const Frame& frame, std::size_t i) const {
    if (!assets.look.colors_by_attribute()) return to_glm(frame.velocity[i]);
    return {frame.attributes[assets.look.color_attribute][i], 0, 0};
  }

  /// Creates a pipeline for strips of `LineVertex`. `width` is in output pixels.
  [[nodiscard]] gpu::Pipeline line_pipeline(float width, bool is_outline) const;
  [[nodiscard]] gpu::SpecConstants specialization(std::uint32_t variant) const;

  [[nodiscard]] bool has_obstacles() const {
    return !scene.obstacles().empty() || assets.look.floor;
  }
  /// Whether anything but the backdrop is drawn before the agents.
  [[nodiscard]] bool has_base_geometry() const { return has_obstacles() || assets.has_isosurfaces; }

  const Scene& scene;
  const Model& model;
  const visual::RenderAssets& assets;
  const ThreadPool& workers;
  const gpu::Device& device;
  bool is_2d;
  bool isosurface_shadows;  ///< into the obstacles' shadow map
  bool obstacle_shadows;
  bool agent_shadows;
  bool has_lens_blur;  ///< which needs the agents in a layer of their own
  double bloom;
  float detail;  ///< scales the sizes by which levels of detail are chosen
  /// Antialiasing uses MSAA or, where that is too slow, a supersampled layer for the agents.
  int msaa_samples = 1;
  int supersampling = 1;
  SceneConstants constants;
};

}  // namespace shoal::render
