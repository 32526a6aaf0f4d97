#pragma once

#include <string>
#include <string_view>

#include "core/model/model.hpp"
#include "core/scene/scene.hpp"
#include "layers.hpp"

/// Scene edits that do more than set one key.
namespace shoal::viewer {

/// Whether the key is set to rows of numbers.
bool holds_matrix(const Table& table, Key key);

/// The source location that error messages give for a value set in the viewer.
inline constexpr const char* kEditOrigin = "edit";

/// `kind` is a behavior's type or an obstacle's shape. A new species is a copy of the last.
void add_table(Scene& scene, const Model& model, std::string_view section, const std::string& kind);
/// Adds a mesh obstacle or, to the behaviors, a `field`.
void add_table_from_file(Scene& scene, std::string_view section, const std::filesystem::path& file);
/// Whether agents steer among obstacles, and no rule steers them round.
bool lacks_avoidance(const Scene& scene, const Model& model);
/// Also removes all references to the table, and any table that is left with nothing to act on.
void remove_table(Scene& scene, std::string_view section, std::string_view name);

/// Resizes each species matrix to fit the scene's species. Those that were in `earlier` keep their
/// cells.
void fit_matrices(Scene& scene, const Scene& earlier);

/// Resolves each behavior's species, even if it is disabled or its matrices have the wrong size.
Model compile_species_lists(const Scene& scene);
/// Of the scene's table with this index.
const Behavior& behavior_at(const Model& model, std::size_t table);

/// A behavior's matrix, with the species of its rows and columns.
struct SpeciesMatrix {
  Matrix cells;
  std::vector<SpeciesId> rows;
  std::vector<SpeciesId> columns;
  std::size_t species_count = 0;  ///< in the whole scene
};

/// The matrix `key` of the behavior with this index in the scene, even if it is disabled.
SpeciesMatrix species_matrix(Scene scene, std::size_t behavior, Key key, double time);
/// Cells are in [-1, 1].
Matrix random_matrix(std::size_t rows, std::size_t columns, std::uint64_t seed);
/// Tab-separated, for spreadsheets.
std::string matrix_to_text(const Matrix& matrix);
/// Throws InputError unless the text holds a matrix of this size.
Matrix matrix_from_text(std::string_view text, std::size_t rows, std::size_t columns);

/// A point, or all its keyframes, moved by `shift`.
Value translate_position(const Value& position, const Vec3d& shift, int dimensions);

}  // namespace shoal::viewer
