#pragma once

#include "model/frame.hpp"
#include "render/figure_painter.hpp"

namespace shoal::core::render {

/// Puts the agents on the device, and draws them as figures, dots and specks.
class AgentPainter {
 public:
  /// On the device and on the way there.
  static constexpr std::size_t kBytesPerAgent = 2 * sizeof(Agent) + sizeof(Instance);

  AgentPainter(const Studio& studio, gpu::Commands& commands);

  /// Each species' `SpeciesLook`, which must be bound for all that follows.
  [[nodiscard]] const gpu::Buffer& species() const { return species_; }

  void prepare(gpu::Commands& commands, const Frame& frame, const View& view);
  void cast_shadows(gpu::Commands& commands) const;
  /// What hides the things behind it.
  void paint_solids(gpu::Commands& commands) const;
  /// What is blended over them.
  void paint_dots(gpu::Commands& commands) const;

 private:
  void draw_points(gpu::Commands& commands, const gpu::Pipeline& pipeline) const;

  const Studio& studio_;
  MotionData motion_;
  FigurePainter figures_;
  gpu::Buffer species_;
  gpu::Pipeline discs_;
  gpu::Pipeline balls_;
  gpu::Pipeline cores_;
  bool has_large_dots_ = false;
  std::vector<Batch> batches_;
};

}  // namespace shoal::core::render
