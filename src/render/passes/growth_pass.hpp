#pragma once

#include "core/model/state/frame.hpp"
#include "render/gpu_animated_mesh.hpp"
#include "render/growth_placement.hpp"
#include "render/render_context.hpp"

namespace shoal::render {

/// Draws coral and kelp, with instancing, into the base layer and the obstacles' shadow map.
class GrowthPass {
 public:
  GrowthPass(const RenderContext& context, gpu::CommandList& commands);

  /// Adds what grows on one rock to the next frame.
  void add(std::span<const Growth> growth, const ObstacleInstance& rock, const ViewUniforms& view);
  void prepare(gpu::CommandList& commands);
  void draw_shadows(gpu::CommandList& commands) const;
  void draw(gpu::CommandList& commands) const;

 private:
  /// One for each LOD, and a last for what is out of view.
  static constexpr std::size_t kBins = visual::AnimatedMesh::kLodCount + 1;

  void draw_bin(gpu::CommandList& commands, std::size_t kind, std::size_t bin,
                std::size_t lod) const;

  std::vector<GpuAnimatedMesh> meshes_;  ///< by kind
  gpu::Pipeline pipeline_;
  gpu::Pipeline shadow_;
  std::array<std::vector<MeshInstance>, visual::kGrowthKinds * kBins> bins_;
  std::array<std::uint32_t, visual::kGrowthKinds * kBins + 1> bin_starts_{};
  gpu::Buffer instances_;
};

}  // namespace shoal::render
