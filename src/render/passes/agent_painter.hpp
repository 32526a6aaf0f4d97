#pragma once

#include "core/model/state/frame.hpp"
#include "render/passes/draw_order.hpp"
#include "render/passes/dresser.hpp"

namespace shoal::core::render {

/// Puts the agents on the device, and draws them as figures, dots and specks.
class AgentPainter {
 public:
  /// On the device, on the way there, and in the order.
  static constexpr std::size_t kBytesPerAgent = 2 * sizeof(Agent) + sizeof(Instance) + 6;

  AgentPainter(const Studio& studio, gpu::Commands& commands);

  /// Takes the species' colors and sizes anew.
  void refresh(gpu::Commands& commands);

  /// Each species' `SpeciesLook`, which must be bound for all that follows.
  [[nodiscard]] const gpu::Buffer& species() const { return species_; }

  void prepare(gpu::Commands& commands, const Frame& frame, const View& view);
  void cast_shadows(gpu::Commands& commands) const;
  void paint(gpu::Commands& commands);

 private:
  FirstDots upload(gpu::Commands& commands, const Frame& frame, const View& view, DotWidths widths);
  [[nodiscard]] Agent agent_at(const Frame& frame, std::size_t i) const;
  /// `agents` are counted through all the batches.
  void draw_dots(gpu::Commands& commands, uint variant, Span agents);

  const Studio& studio_;
  MotionData motion_;
  FigurePainter figures_;
  std::vector<SpeciesLook> from_afar_;  ///< by figure
  gpu::Buffer species_;
  std::array<gpu::Pipeline, DOT_VARIANTS> dots_;
  DrawOrder order_;
  std::vector<Batch> batches_;
  std::optional<Dresser> dresser_;
  FirstDots first_;
};

}  // namespace shoal::core::render
