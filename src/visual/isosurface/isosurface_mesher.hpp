#pragma once

#include <vector>

#include "core/model/state/frame.hpp"
#include "visual/isosurface/isosurface.hpp"

namespace shoal::visual {

/// Meshes a scene's [[surface]] tables for each frame. Its arguments must outlive it.
class IsosurfaceMesher {
 public:
  /// `coarseness` multiplies the voxel sizes.
  IsosurfaceMesher(const Scene& scene, const Model& model, const ThreadPool& workers,
                   double coarseness = 1);

  [[nodiscard]] bool has_surfaces() const { return !configs_.empty(); }

  /// Throws InputError if a grid round these agents would not fit in memory, or would be too fine
  /// for floats. It does not allocate the samples.
  void check_limits(const State& state) const;
  /// An isosurface for each SurfaceConfig, bit-identical at any number of threads. Throws as above.
  /// The results point to the mesher's configs.
  [[nodiscard]] std::vector<Isosurface> mesh(const Frame& frame) const;

 private:
  const Scene& scene_;
  const Model& model_;
  const ThreadPool& workers_;
  std::vector<SurfaceConfig> configs_;
};

}  // namespace shoal::visual
