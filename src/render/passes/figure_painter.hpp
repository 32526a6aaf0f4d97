#pragma once

#include "render/studio.hpp"

namespace shoal::core::render {

/// A chunk of the agents on the device, small enough for any device's buffer size limit.
struct Batch {
  static constexpr std::size_t kMostAgents = std::size_t{1} << 20U;

  gpu::Buffer agents;
  std::uint32_t count = 0;
  /// The agents that are drawn as meshes, grouped into bins, and an indirect draw for each bin.
  gpu::Buffer instances;
  gpu::Buffer calls;
};

/// Draws, with instancing, the agents that are large enough on screen to show their mesh.
class FigurePainter {
 public:
  FigurePainter(const Studio& studio, gpu::Commands& commands);

  /// Culls a batch's agents, and bins them by mesh and LOD.
  void prepare(gpu::Commands& commands, Batch& batch) const;
  void cast_shadows(gpu::Commands& commands, const Batch& batch) const;
  void paint(gpu::Commands& commands, const Batch& batch) const;

 private:
  /// An `AnimatedMesh` on the device.
  struct Cast {
    gpu::Buffer paints;
    gpu::Buffer poses;
    gpu::Buffer indices;
    gpu::Image textures;
    FigureConstants constants;
    gpu::Pipeline pipeline;
  };

  void add(const Figure& figure, gpu::Commands& commands);
  void draw(gpu::Commands& commands, const Batch& batch, std::size_t figure, uint lists) const;

  const Studio& studio_;
  std::vector<Cast> figures_;
  std::vector<gpu::DrawCall> calls_;  ///< templates, with no instances
  std::array<gpu::Pipeline, 2> by_texturing_;
  std::array<gpu::Pipeline, 3> sort_;
  gpu::Pipeline shadow_;
  gpu::Buffer tallies_;
};

}  // namespace shoal::core::render
