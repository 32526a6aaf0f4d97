#pragma once

#include "viewer/session/scene_edits.hpp"
#include "viewer/ui/table_editor.hpp"

namespace shoal::viewer {

/// Edits a species-by-species matrix as a colored grid.
class MatrixGrid {
 public:
  /// Reads the matrix, if the scene has changed. `behavior` is the index of the editor's table
  /// among the scene's behaviors.
  const SpeciesMatrix& update(const TableEditor& editor, std::size_t behavior, Key key);
  void draw(const TableEditor& editor, Key key);

  /// The row that the mouse was last over.
  [[nodiscard]] std::size_t pointed_row() const {
    return pointed_row_ < matrix_.rows.size() ? pointed_row_ : 0;
  }

 private:
  void draw_buttons(const TableEditor& editor, Key key) const;
  static void draw_choices(const TableEditor& editor, Key key);
  void draw_cell(const TableEditor& editor, Key key, std::size_t row, std::size_t column,
                 float side);

  std::shared_ptr<const Scene> scene_;  ///< that `matrix_` was read from
  SpeciesMatrix matrix_;
  double largest_ = 1;  ///< of its cells, when the last drag ended
  std::size_t pointed_row_ = 0;
  double drag_start_value_ = 0;  ///< of the cell being dragged
};

}  // namespace shoal::viewer
