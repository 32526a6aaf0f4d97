#pragma once

#include "viewer/ui/chart.hpp"
#include "viewer/ui/matrix_grid.hpp"

namespace shoal::viewer {

/// What a `life` behavior has besides its keys: controls for all its species at once, and its force
/// curves.
class LifeControls {
 public:
  /// Above the matrix. `behavior` is the index of the editor's table among the scene's behaviors.
  static void draw_population(const TableEditor& editor, std::size_t behavior,
                              const SpeciesMatrix& matrix);
  /// Below it, for one row.
  void draw_curves(const TableEditor& editor, std::size_t behavior, std::size_t row);

 private:
  std::shared_ptr<const Model> model_;  ///< these two are what `curves_` is of
  std::size_t row_ = 0;
  std::vector<Curve> curves_;
};

}  // namespace shoal::viewer
