#pragma once

#include <array>
#include <string_view>
#include <utility>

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
  int attribute = -1;  ///< its index among the scene's attributes, if it is one

  [[nodiscard]] std::string_view name_in(const Model& model) const {
    return attribute < 0 ? name : model.attributes[attribute].name;
  }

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

inline constexpr int kFirstAttributeSlot = 32;

/// A checkpoint holds them by number, as its scene has their names.
inline constexpr std::array<std::string_view, kMaxAttributes> kAttributeTags = {
    "attr0", "attr1", "attr2",  "attr3",  "attr4",  "attr5",  "attr6",  "attr7",
    "attr8", "attr9", "attr10", "attr11", "attr12", "attr13", "attr14", "attr15"};

template <int kIndex>
bool has_attribute(const Model& model) {
  return std::ssize(model.attributes) > kIndex;
}

/// A value between two steps could be one that no rule gives, such as half of a state.
inline constexpr auto attributes = []<int... kIndex>(std::integer_sequence<int, kIndex...>) {
  return std::array{ColumnInfo{"", kAttributeTags[kIndex], has_attribute<kIndex>,
                               Interpolation::kNone, Visibility::kExports, false,
                               kFirstAttributeSlot + kIndex, kIndex}...};
}
(std::make_integer_sequence<int, kMaxAttributes>());

}  // namespace column_info

/// Calls `visit(info, column...)` with the same column of each of `agents`, which are states or
/// frames, for every row of the table.
template <class Visit, class... Agents>
void for_each_column(const Visit& visit, Agents&... agents) {
#define SHOAL_COLUMN(name, ...) visit(column_info::name, agents.name...);
#define SHOAL_ATTRIBUTE_COLUMNS                    \
  for (std::size_t k = 0; k < kMaxAttributes; ++k) \
    visit(column_info::attributes[k], agents.attributes[k]...);
#include "core/model/state/columns.inl"
#undef SHOAL_ATTRIBUTE_COLUMNS
#undef SHOAL_COLUMN
}

}  // namespace shoal::core
