#pragma once

#include "viewer/session/edits.hpp"
#include "viewer/ui/fields.hpp"

namespace shoal::viewer {

/// A matrix between species, as a colored grid.
class MatrixGrid {
 public:
  /// `behavior` is the place of the form's table in the scene.
  void draw(const Form& form, std::size_t behavior, core::Key key);

 private:
  void draw_buttons(const Form& form, core::Key key) const;
  void draw_cell(const Form& form, core::Key key, std::size_t row, std::size_t column, float side);

  std::shared_ptr<const core::Scene> scene_;  ///< that the matrix is of
  live::SpeciesMatrix matrix_;
  double grabbed_ = 0;  ///< the value of the cell that is being dragged, as it was
};

}  // namespace shoal::viewer
