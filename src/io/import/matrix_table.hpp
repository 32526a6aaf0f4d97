#pragma once

#include <string>
#include <vector>

#include "core/base/math/matrix.hpp"
#include "io/import/sheet.hpp"

namespace shoal::core {

/// A square matrix between species.
struct MatrixTable {
  Matrix matrix;
  std::vector<std::string> names;  ///< of the species, if it has labels that are not just numbers
  std::vector<std::string> notes;  ///< sentences on how it was read, where there was a choice
};

/// The rows, the columns or both may have labels. If both do, the columns may be in any order.
MatrixTable read_matrix_table(Sheet sheet);

}  // namespace shoal::core
