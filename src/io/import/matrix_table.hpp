#pragma once

#include <string>
#include <vector>

#include "core/base/math/matrix.hpp"
#include "io/import/sheet.hpp"

namespace shoal::io {

/// A square species interaction matrix, as read from a sheet.
struct MatrixTable {
  Matrix matrix;
  std::vector<std::string> names;  ///< of the species, if it has labels that are not just numbers
  std::vector<std::string> notes;  ///< for the user: how ambiguities were resolved
};

/// The rows, the columns or both may have labels. If both do, the columns may be in any order.
MatrixTable read_matrix_table(Sheet sheet);

}  // namespace shoal::io
