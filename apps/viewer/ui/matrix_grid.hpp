#pragma once

#include "viewer/session/edits.hpp"
#include "viewer/ui/fields.hpp"

namespace shoal::viewer {

/// Edits a species-by-species matrix as a colored grid.
class MatrixGrid {
 public:
  /// `behavior` is the index of the editor's table among the scene's behaviors.
  void draw(const Form& form, std::size_t behavior, core::Key key);

 private:
  void draw_buttons(const Form& form, core::Key key) const;
  void draw_cell(const Form& form, core::Key key, std::size_t row, std::size_t column, float side);

  std::shared_ptr<const core::Scene> scene_;  ///< that `matrix_` was read from
  live::SpeciesMatrix matrix_;
  double grabbed_ = 0;  ///< of the cell being dragged
};

}  // namespace shoal::viewer
