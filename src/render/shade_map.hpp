#pragma once

#include "core/model/state/frame.hpp"
#include "render/render_context.hpp"
#include "visual/agent_looks.hpp"

namespace shoal::render {

/// The soft shade that agents cast under water, on each other and on the ground. It adds up their
/// optical depth from the sun downward, in a grid that has the shadow maps' projection.
class ShadeMap {
 public:
  ShadeMap(const RenderContext& context, gpu::CommandList& commands);

  /// The frame must be in host memory. `shadings` is by species.
  void prepare(gpu::CommandList& commands, const Frame& frame, const ViewUniforms& view,
               const visual::AgentLooks& looks, std::span<const SpeciesShading> shadings);

  /// The fraction of the sunlight that others take from an agent of that frame.
  [[nodiscard]] float shade_of(std::size_t i) const { return shades_.empty() ? 0 : shades_[i]; }
  /// See `shade_map` in obstacle.frag.
  [[nodiscard]] const gpu::Image& image() const { return image_; }

 private:
  /// Returns the mean optical depth that was there before. `center` and `radius` are in cells.
  float add_caster(vec2 center, float radius, float height);

  float strength_;
  gpu::Image image_;
  std::vector<vec2> cells_;  ///< the optical depth, and that times the casters' heights
  std::vector<float> shades_;
};

}  // namespace shoal::render
