#include "core/sim/set_state.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace shoal::core {
namespace {

void set_velocity(State& state, std::size_t i, const Vec3d& velocity) {
  const Vec3d before = state.velocity.get(i);
  state.velocity.set(i, velocity);
  const Vec3d after = state.velocity.get(i);
  MotionData::Law law;
  if (state.heading.empty() || to_vec3(after) == to_vec3(before) || law.is_zero(after)) return;
  state.heading.set(i, law.unit(after));
}

/// The index in the state of each id. There must be a value for each.
std::vector<std::uint32_t> indices_of(const Simulation& simulation, Ids ids, std::size_t values,
                                      std::string_view where) {
  require_one_per_agent(values, ids.size(), where);
  const State& state = simulation.state();
  const Column<std::uint32_t> order = id_order(state, simulation.workers());
  std::vector<std::uint32_t> indices;
  indices.reserve(ids.size());
  const std::uint32_t* found = order.begin();
  for (const std::uint32_t id : ids) {
    if (found == order.end() || state.id[*found] != id)  // ids often follow each other
      found = std::ranges::lower_bound(order, id, {}, [&](std::uint32_t i) { return state.id[i]; });
    if (found == order.end() || state.id[*found] != id) refuse_missing(id, state.next_id, where);
    indices.push_back(*found++);
  }
  return indices;
}

}  // namespace

void require_issued(std::uint32_t id, std::uint64_t next_id, std::string_view where) {
  if (id >= next_id)
    refuse(where, "no agent has ever had the id {}; take ids from the simulation", id);
}

void refuse_missing(std::uint32_t id, std::uint64_t next_id, std::string_view where) {
  require_issued(id, next_id, where);
  refuse(where, "agent {} is not alive; check that first", id);
}

void require_one_per_agent(std::size_t rows, std::size_t agents, std::string_view where) {
  if (rows == agents) return;
  refuse(where, "was given {} for {}; give one for each", pluralize(rows, "row"),
         pluralize(agents, "agent"));
}

Vec3d checked_vector(Vec3 vector, std::string_view where) {
  if (length(to_vec3d(vector)) < Bounds().high) return to_vec3d(vector);
  refuse(where, "cannot take ({}, {}, {}); use finite numbers, within 1e9", vector.x, vector.y,
         vector.z);
}

void set_positions(Simulation& simulation, Ids ids, std::span<const Vec3> positions) {
  const std::vector<std::uint32_t> at = indices_of(simulation, ids, positions.size(), "positions");
  State state = simulation.state();
  for (std::size_t k = 0; k < at.size(); ++k)
    state.position.set(at[k], checked_vector(positions[k], "positions"));
  simulation.require_free_positions(subset_of(state, at), "positions");
  simulation.replace_state(std::move(state));
}

void set_velocities(Simulation& simulation, Ids ids, std::span<const Vec3> velocities) {
  const std::vector<std::uint32_t> at =
      indices_of(simulation, ids, velocities.size(), "velocities");
  State state = simulation.state();
  for (std::size_t k = 0; k < at.size(); ++k)
    set_velocity(state, at[k], checked_vector(velocities[k], "velocities"));
  simulation.replace_state(std::move(state));
}

void set_attribute(Simulation& simulation, std::size_t attribute, Ids ids,
                   std::span<const float> values) {
  const std::string& name = simulation.model().attributes[attribute].name;
  const std::vector<std::uint32_t> at = indices_of(simulation, ids, values.size(), name);
  State state = simulation.state();
  for (std::size_t k = 0; k < at.size(); ++k) {
    if (!std::isfinite(values[k])) refuse(name, "cannot take {}; use finite numbers", values[k]);
    state.attributes[attribute][at[k]] = values[k];
  }
  simulation.replace_state(std::move(state));
}

void accelerate(Simulation& simulation, Ids ids, std::span<const Vec3> accelerations,
                double seconds) {
  require_one_per_agent(accelerations.size(), ids.size(), "force");
  if (!(seconds >= 0)) refuse("force", "cannot last {} seconds; use 0 or more", seconds);
  std::vector<std::size_t> order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(ids))
    std::ranges::stable_sort(order, {}, [&](std::size_t k) { return ids[k]; });
  const std::uint64_t next_id = simulation.state_info().next_id;
  auto forces = std::make_shared<ExternalForces>();
  for (const std::size_t k : order) {
    require_issued(ids[k], next_id, "force");
    const Vec3d sum = checked_vector(accelerations[k], "force");
    if (forces->ids.empty() || forces->ids.back() != ids[k]) {
      forces->ids.push_back(ids[k]);
      forces->accelerations.emplace_back();
    }
    forces->accelerations.back() = to_vec3(sum + to_vec3d(forces->accelerations.back()));
  }
  const Timing& timing = simulation.model().timing;
  const std::int64_t steps = timing.steps_in(std::min(seconds, kMaxSteps * timing.step));
  simulation.set_forces({std::move(forces), ids.empty() ? 0 : std::max<std::int64_t>(steps, 1)});
}

}  // namespace shoal::core
