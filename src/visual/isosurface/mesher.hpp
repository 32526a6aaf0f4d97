#pragma once

#include <vector>

#include "core/model/state/frame.hpp"
#include "visual/isosurface/skin.hpp"

namespace shoal::core {

/// Meshes a scene's [[surface]] tables for each frame. Its arguments must outlive it.
class Mesher {
 public:
  Mesher(const Scene& scene, const Model& model, const Workers& workers);

  [[nodiscard]] bool has_surfaces() const { return !plans_.empty(); }

  /// Throws InputError if a grid round these agents would not fit in memory, or would be too fine
  /// for floats. It does not allocate the samples.
  void require_room(const State& state) const;
  /// An isosurface for each SurfaceConfig, bit-identical at any number of threads. Throws as above.
  /// The results point to the mesher's configs.
  [[nodiscard]] std::vector<Skin> mesh(const Frame& frame) const;

 private:
  const Scene& scene_;
  const Model& model_;
  const Workers& workers_;
  std::vector<SkinPlan> plans_;
};

}  // namespace shoal::core
