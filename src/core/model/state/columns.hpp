#pragma once

#include <string_view>

#include "core/model/model.hpp"
#include "shoal/quat.hpp"
#include "shoal/vec3.hpp"

namespace shoal::core {

/// Four floats that are stored as a quaternion is.
using Float4 = Quat;

/// How a frame between two steps gets a column's value.
enum class Interpolation {
  kNone,      ///< that of the later step
  kLinear,    ///< a quaternion is normalized afterward
  kPosition,  ///< linear, by the minimum image across a periodic boundary
  kHeading,   ///< along the interpolated velocity
  kCyclic,    ///< forward, modulo 1
};

/// How far a column reaches. Each level includes those before it.
enum class Visibility {
  kState,    ///< the back ends and checkpoints
  kFrames,   ///< frames, and so Python. Formats write the standard ones under names of their own
  kTables,   ///< CSV, under the column's name. It must be a float
  kExports,  ///< PLY, PRT, VTK and USD too
};

/// One row of the column table in columns.inl.
struct ColumnInfo {
  std::string_view name;
  /// Its name in checkpoints, of up to 8 bytes. Components add x, y, z or w to it.
  std::string_view stored_as;
  /// A column that the model does not need is empty.
  bool (*exists)(const Model& model);
  Interpolation interpolation;
  Visibility visibility;
  /// Whether laws read it in a neighbor search, so that the search's sorted copy must have it.
  bool is_seen_by_neighbors;
  /// Its first word in the GPU's packed state, or -1 if the state does not hold it.
  int gpu_slot;

  [[nodiscard]] constexpr bool is_in_state() const { return gpu_slot >= 0; }
  [[nodiscard]] constexpr bool reaches(Visibility level) const { return visibility >= level; }
};

namespace column_info {
#define SHOAL_COLUMN(name, type, stored_as, exists, interpolation, visibility, neighbors, slot) \
  inline constexpr ColumnInfo name{#name,                                                       \
                                   stored_as,                                                   \
                                   []([[maybe_unused]] const Model& model) { return exists; },  \
                                   Interpolation::interpolation,                                \
                                   Visibility::visibility,                                      \
                                   neighbors,                                                   \
                                   slot};                                                       \
  static_assert(sizeof(stored_as) <= 9);                                                        \
  static_assert(!(name).reaches(Visibility::kTables) || std::is_same_v<type, float>);
#include "core/model/state/columns.inl"
#undef SHOAL_COLUMN
}  // namespace column_info

/// Calls `visit(info, column...)` with the same column of each of `agents`, which are states or
/// frames, for every row of the table.
template <class Visit, class... Agents>
void for_each_column(const Visit& visit, Agents&... agents) {
#define SHOAL_COLUMN(name, ...) visit(column_info::name, agents.name...);
#include "core/model/state/columns.inl"
#undef SHOAL_COLUMN
}

}  // namespace shoal::core
