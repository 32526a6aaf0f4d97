#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/column.hpp"
#include "core/base/thread_pool.hpp"
#include "core/model/model.hpp"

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

/// The fields of the `Pose` in behaviors/law/pose.inl.
inline constexpr std::array<std::string_view, 6> kPoseColumns = {"qx", "qy",   "qz",
                                                                 "qw", "sway", "phase"};

/// The mutable state of a run, as a structure of arrays. The agents are in no particular order, and
/// no result depends on their order. A column that nothing reads is empty.
struct State {
  int dimensions = 3;
  std::int64_t step = 0;      ///< from the end of the warm-up, so negative during it
  std::uint64_t next_id = 0;  ///< greater than every id used so far

  Column<std::uint32_t> id;
  Column<SpeciesId> species;
  VectorColumn position;
  VectorColumn velocity;
  VectorColumn heading;
  VectorColumn smoothed;  ///< exponential moving average of the acceleration
  std::array<Column<float>, kPoseColumns.size()> pose;
  Column<std::uint32_t> birth;  ///< low 32 bits of the step at which its age was 0
  Column<float> bank;           ///< roll angle kept by a heading rule

  State() = default;
  /// Allocates ids, species, positions and velocities, all zero.
  State(int world_dimensions, std::size_t size);

  [[nodiscard]] std::size_t size() const { return id.size(); }
  /// In steps. 0 if the state has no `birth` column.
  [[nodiscard]] std::uint32_t age(std::size_t i) const {
    return birth.empty() ? 0 : static_cast<std::uint32_t>(step) - birth[i];
  }
};

/// Calls `visit(name, column...)` on the same column of each of `states`, for every column.
template <class Visit, class... States>
void for_each_column(const Visit& visit, States&... states) {
  visit("id", states.id...);
  visit("species", states.species...);
  const auto visit_axes = [&](VectorColumn State::*vectors, std::array<std::string_view, 3> names) {
    for (int axis = 0; axis < 3; ++axis) visit(names[axis], (states.*vectors)[axis]...);
  };
  visit_axes(&State::position, {"x", "y", "z"});
  visit_axes(&State::velocity, {"vx", "vy", "vz"});
  visit_axes(&State::heading, {"hx", "hy", "hz"});
  visit_axes(&State::smoothed, {"ax", "ay", "az"});
  for (std::size_t k = 0; k < kPoseColumns.size(); ++k) visit(kPoseColumns[k], states.pose[k]...);
  visit("birth", states.birth...);
  visit("bank", states.bank...);
}

/// `born` must have the same columns as `state`, unless `state` has no agents.
void append(State& state, const State& born);

/// Swap-removes the agents with these ids, which must be sorted, and returns their species.
std::vector<SpeciesId> erase(State& state, std::span<const std::uint32_t> ids);

/// The size of one agent in a state for this model.
std::size_t bytes_per_agent(const Model& model);

std::vector<std::size_t> count_by_species(const State& state, std::size_t species_count);

/// The agents' indices in the state, sorted by id.
Column<std::uint32_t> id_order(const State& state, const ThreadPool& workers);

/// A hash of every agent's id, species, position and velocity, in id order.
std::uint64_t state_hash(const State& state, const ThreadPool& workers);

}  // namespace shoal::core
