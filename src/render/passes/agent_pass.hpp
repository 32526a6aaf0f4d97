#pragma once

#include "core/model/state/frame.hpp"
#include "render/passes/draw_order.hpp"
#include "render/passes/instance_builder.hpp"
#include "render/shade_map.hpp"
#include "visual/agent_looks.hpp"

namespace shoal::render {

/// Uploads the agents, and draws them as animated meshes, dots or impostors. An impostor is a dot
/// that replaces a mesh only a few pixels long.
class AgentPass {
 public:
  /// The device buffers, the staging buffer and the draw order.
  static constexpr std::size_t kBytesPerAgent =
      2 * sizeof(AgentInstance) + sizeof(MeshInstance) + 6;

  AgentPass(const RenderContext& context, gpu::CommandList& commands);

  /// Uploads the species' colors and sizes again, after an edit.
  void refresh(gpu::CommandList& commands);

  /// The `SpeciesShading` of each species. It must be bound before the calls below.
  [[nodiscard]] const gpu::Buffer& species() const { return species_; }

  [[nodiscard]] const gpu::Image& shade_map() const { return shade_map_.image(); }

  void prepare(gpu::CommandList& commands, const Frame& frame, const ViewUniforms& view);
  void draw_shadows(gpu::CommandList& commands) const;
  void draw(gpu::CommandList& commands);

 private:
  DotRanges upload(gpu::CommandList& commands, const Frame& frame, const ViewUniforms& view,
                   DotThresholds thresholds);
  [[nodiscard]] AgentInstance agent_at(const Frame& frame, std::size_t i,
                                       const ViewUniforms& view) const;
  /// `agents` is a range in draw order, and may span batches.
  void draw_dots(gpu::CommandList& commands, uint variant, IndexRange agents);

  const RenderContext& context_;
  visual::AgentLooks looks_;
  AnimatedMeshPass meshes_;
  std::vector<SpeciesShading> impostors_;  ///< by mesh
  std::vector<SpeciesShading> shadings_;   ///< by species
  gpu::Buffer species_;
  ShadeMap shade_map_;
  std::array<gpu::Pipeline, DOT_VARIANTS> dot_pipelines_;
  DrawOrder order_;
  std::vector<AgentBatch> batches_;
  std::optional<InstanceBuilder> instance_builder_;
  DotRanges dot_ranges_;
};

}  // namespace shoal::render
