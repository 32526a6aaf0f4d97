#pragma once

#include "viewer/session/scene_edits.hpp"
#include "viewer/ui/table_editor.hpp"

namespace shoal::viewer {

/// Edits a species-by-species matrix as a colored grid.
class MatrixGrid {
 public:
  /// `behavior` is the index of the editor's table among the scene's behaviors.
  void draw(const TableEditor& editor, std::size_t behavior, Key key);

 private:
  void draw_buttons(const TableEditor& editor, Key key) const;
  void draw_cell(const TableEditor& editor, Key key, std::size_t row, std::size_t column,
                 float side);

  std::shared_ptr<const Scene> scene_;  ///< that `matrix_` was read from
  SpeciesMatrix matrix_;
  double drag_start_value_ = 0;  ///< of the cell being dragged
};

}  // namespace shoal::viewer
