#pragma once

#include "render/studio.hpp"

namespace shoal::core::render {

/// Some of the agents, on the device. A buffer of them stays within the limits of any device.
struct Batch {
  static constexpr std::size_t kMostAgents = std::size_t{1} << 20U;

  gpu::Buffer agents;
  std::uint32_t count = 0;
  /// Those that are drawn as figures, sorted into lists, and a draw call for each list.
  gpu::Buffer instances;
  gpu::Buffer calls;
};

/// Draws the agents that are near enough to show a figure.
class FigurePainter {
 public:
  FigurePainter(const Studio& studio, gpu::Commands& commands);

  /// Sorts a batch's agents into its lists.
  void prepare(gpu::Commands& commands, Batch& batch) const;
  void cast_shadows(gpu::Commands& commands, const Batch& batch) const;
  void paint(gpu::Commands& commands, const Batch& batch) const;

 private:
  /// A figure on the device.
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
  std::vector<gpu::DrawCall> calls_;  ///< with no instances yet
  std::array<gpu::Pipeline, 2> by_texturing_;
  std::array<gpu::Pipeline, 3> sort_;
  gpu::Pipeline shadow_;
  gpu::Buffer tallies_;
};

}  // namespace shoal::core::render
