#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/base/column.hpp"
#include "core/base/thread_pool.hpp"
#include "core/model/state/columns.hpp"

namespace shoal::core {

/// One vector per agent, as a structure of arrays. In 2D the z column is empty.
struct VectorColumn {
  std::array<Column<float>, 3> axes;

  Column<float>& operator[](int axis) { return axes[axis]; }
  const Column<float>& operator[](int axis) const { return axes[axis]; }

  /// 0 dimensions removes all three columns.
  void resize(std::size_t size, int dimensions);
  [[nodiscard]] bool empty() const { return axes[0].empty(); }
  [[nodiscard]] Vec3d get(std::size_t i) const {
    return {axes[0][i], axes[1][i], axes[2].empty() ? 0.0F : axes[2][i]};
  }
  void set(std::size_t i, const Vec3d& point) {
    // Adding zero turns -0 into 0, so that equal states have equal bytes.
    for (int axis = 0; axis < (axes[2].empty() ? 2 : 3); ++axis) {
      axes[axis][i] = static_cast<float>(point[axis]) + 0.0F;
    }
  }
};

/// How a state stores a column of the table: as one array for each component.
template <class T>
using StateColumn = std::conditional_t<
    std::is_same_v<T, Vec3>, VectorColumn,
    std::conditional_t<std::is_same_v<T, Quat>, std::array<Column<float>, 4>, Column<T>>>;

/// The mutable state of a run, as a structure of arrays. The agents are in no particular order, and
/// no result depends on their order. A column that nothing reads is empty.
struct State {
  int dimensions = 3;
  std::int64_t step = 0;      ///< from the end of the warm-up, so negative during it
  std::uint64_t next_id = 0;  ///< greater than every id used so far

#define SHOAL_COLUMN(name, type, ...) StateColumn<type> name;
#include "core/model/state/columns.inl"
#undef SHOAL_COLUMN
  std::array<Column<float>, kMaxAttributes> attributes;

  State() = default;
  /// Allocates ids, species, positions and velocities, all zero.
  State(int world_dimensions, std::size_t size);

  [[nodiscard]] std::size_t size() const { return id.size(); }
  /// 0 if the state has no `birth` column.
  [[nodiscard]] std::uint32_t age_in_steps(std::size_t i) const {
    return birth.empty() ? 0 : static_cast<std::uint32_t>(step) - birth[i];
  }
};

/// One array of a state: a scalar column, or one component of a vector or quaternion.
struct ArrayInfo {
  const ColumnInfo& column;
  int component = 0;
  int components = 1;

  /// Its name in checkpoints, such as "vx".
  [[nodiscard]] std::string stored_as() const;
  /// Whether a state of so many dimensions has it, if it has the column.
  [[nodiscard]] bool is_used_in(int dimensions) const {
    return column.is_in_state() && (components != 3 || component < dimensions);
  }
};

/// Calls `visit(info, array...)` with the same array of each of `states`, for every array.
template <class Visit, class... States>
void for_each_array(const Visit& visit, States&... states) {
  for_each_column(
      [&]<class First, class... Rest>(const ColumnInfo& info, First& first, Rest&... rest) {
        if constexpr (requires { first[0][0]; }) {
          const int components = sizeof first / sizeof first[0];
          for (int k = 0; k < components; ++k)
            visit(ArrayInfo{info, k, components}, first[k], rest[k]...);
        } else {
          visit(ArrayInfo{info}, first, rest...);
        }
      },
      states...);
}

/// The arrays of the `Pose` in behaviors/law/pose.inl, in the order of its fields.
template <class AnyState>
auto pose_arrays(AnyState& state) {
  auto& [x, y, z, w] = state.orientation;
  return std::array{x.data(), y.data(), z.data(), w.data(), state.sway.data(), state.phase.data()};
}

/// The same for the `Clips` in behaviors/law/clips.inl.
template <class AnyState>
auto clip_arrays(AnyState& state) {
  return std::array{state.clip_glide.data(), state.clip_rest.data(), state.clip_walk.data(),
                    state.effort.data(), state.burst.data()};
}

/// Gives a state the columns that the model needs, with `size` elements, and frees the others.
/// A column that it lacked is zero.
void resize_columns(State& state, const Model& model, std::size_t size);

bool have_same_columns(const Model& a, const Model& b);

/// `born` must have the same columns as `state`, unless `state` has no agents.
void append(State& state, const State& born);

/// A copy of the agents at these indices.
State subset_of(const State& state, std::span<const std::uint32_t> indices);

/// Swap-removes the agents with these ids, which must be sorted, and returns their species.
std::vector<SpeciesId> erase(State& state, std::span<const std::uint32_t> ids);

/// The size of one agent in a state for this model.
std::size_t bytes_per_agent(const Model& model);

std::vector<std::size_t> count_by_species(const State& state, std::size_t species_count);

/// The agents' indices in the state, sorted by id.
Column<std::uint32_t> id_order(const State& state, const ThreadPool& workers);

/// A hash of every agent's id, species, position, velocity and attributes, in id order.
std::uint64_t state_hash(const State& state, const ThreadPool& workers);

}  // namespace shoal::core
