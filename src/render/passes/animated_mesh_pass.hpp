#pragma once

#include "render/gpu_animated_mesh.hpp"
#include "render/render_context.hpp"

namespace shoal::render {

/// A chunk of the agents on the device, small enough for any device's buffer size limit.
struct AgentBatch {
  static constexpr std::size_t kMaxAgents = std::size_t{1} << 20U;

  gpu::Buffer agents;
  std::uint32_t count = 0;
  /// The agents that are drawn as meshes, grouped into bins, and an indirect draw for each bin.
  gpu::Buffer instances;
  gpu::Buffer calls;
  gpu::Buffer bin_counts;
};

/// Draws, with instancing, the agents that are large enough on screen to show their mesh.
class AnimatedMeshPass {
 public:
  AnimatedMeshPass(const RenderContext& context, gpu::CommandList& commands);

  /// Culls a batch's agents, and bins them by mesh and LOD.
  void prepare(gpu::CommandList& commands, AgentBatch& batch) const;
  void draw_shadows(gpu::CommandList& commands, const AgentBatch& batch) const;
  void draw(gpu::CommandList& commands, const AgentBatch& batch) const;

 private:
  void add(const visual::AnimatedMesh& mesh, gpu::CommandList& commands);
  void draw_bins(gpu::CommandList& commands, const AgentBatch& batch, std::size_t mesh,
                 uint bins) const;

  const RenderContext& context_;
  std::vector<GpuAnimatedMesh> meshes_;
  std::vector<uint> variants_;        ///< by mesh
  std::vector<gpu::DrawCall> calls_;  ///< templates, with no instances
  std::array<gpu::Pipeline, MESH_VARIANTS> pipelines_;
  std::array<gpu::Pipeline, 4> binning_;
  gpu::Pipeline shadow_;
};

}  // namespace shoal::render
