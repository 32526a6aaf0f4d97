#pragma once

#include "core/model/state/frame.hpp"
#include "render/passes/draw_order.hpp"
#include "render/passes/dresser.hpp"

namespace shoal::core::render {

/// Uploads the agents, and draws them as animated meshes, dots or impostors. An impostor is a dot
/// that replaces a mesh only a few pixels long.
class AgentPainter {
 public:
  /// The device buffers, the staging buffer and the draw order.
  static constexpr std::size_t kBytesPerAgent = 2 * sizeof(Agent) + sizeof(Instance) + 6;

  AgentPainter(const Studio& studio, gpu::Commands& commands);

  /// Uploads the species' colors and sizes again, after an edit.
  void refresh(gpu::Commands& commands);

  /// The `SpeciesShading` of each species. It must be bound before the calls below.
  [[nodiscard]] const gpu::Buffer& species() const { return species_; }

  void prepare(gpu::Commands& commands, const Frame& frame, const View& view);
  void cast_shadows(gpu::Commands& commands) const;
  void paint(gpu::Commands& commands);

 private:
  FirstDots upload(gpu::Commands& commands, const Frame& frame, const View& view, DotWidths widths);
  [[nodiscard]] Agent agent_at(const Frame& frame, std::size_t i) const;
  /// `agents` is a range in draw order, and may span batches.
  void draw_dots(gpu::Commands& commands, uint variant, Span agents);

  const Studio& studio_;
  MotionData motion_;
  FigurePainter figures_;
  std::vector<SpeciesLook> from_afar_;  ///< by mesh
  gpu::Buffer species_;
  std::array<gpu::Pipeline, DOT_VARIANTS> dots_;
  DrawOrder order_;
  std::vector<Batch> batches_;
  std::optional<Dresser> dresser_;
  FirstDots first_;
};

}  // namespace shoal::core::render
