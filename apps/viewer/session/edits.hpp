#pragma once

#include <string>
#include <string_view>

#include "core/model/model.hpp"
#include "core/scene/scene.hpp"

/// Edits of a scene that are more than setting one key.
namespace shoal::core::live {

/// What messages give as the place of a value that was set live.
inline constexpr const char* kOrigin = "edit";

/// `kind` is a behavior's type or an obstacle's shape. A new species takes after the last.
void add_table(Scene& scene, const Model& model, std::string_view section, const std::string& kind);
/// Also takes it out of all that names it, and removes what is then left with nothing to act on.
void remove_table(Scene& scene, std::string_view section, std::string_view name);

/// Gives each matrix between species the rows and columns that the scene now needs. The species of
/// the scene as it was keep their cells.
void fit_matrices(Scene& scene, const Scene& earlier);

/// A behavior's matrix, with the species of its rows and columns.
struct SpeciesMatrix {
  Matrix cells;
  std::vector<SpeciesId> rows;
  std::vector<SpeciesId> columns;
  std::size_t species = 0;  ///< how many the scene has
};

/// For the key of the behavior at this place in the scene, whether that is on or off.
SpeciesMatrix matrix_of(Scene scene, std::size_t behavior, Key key, double time);
/// Cells from -1 to 1.
Matrix random_matrix(std::size_t rows, std::size_t columns, std::uint64_t seed);
/// With tabs, as spreadsheets take it.
std::string to_text(const Matrix& matrix);
/// Refuses text that holds no matrix of this size.
Matrix matrix_from_text(std::string_view text, std::size_t rows, std::size_t columns);

/// A point, or all its keyframes, moved by `shift`.
Value shifted(const Value& position, const Point& shift, int dimensions);

}  // namespace shoal::core::live
