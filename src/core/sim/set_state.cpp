#include "core/sim/set_state.hpp"

#include <algorithm>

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

}  // namespace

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

void set_positions(Simulation& simulation, std::span<const Vec3> positions) {
  State state = simulation.state();
  require_one_per_agent(positions.size(), state.size(), "positions");
  const Column<std::uint32_t> order = id_order(state, simulation.workers());
  for (std::size_t k = 0; k < order.size(); ++k) {
    state.position.set(order[k], checked_vector(positions[k], "positions"));
  }
  simulation.require_free_positions(state, "positions");
  simulation.replace_state(std::move(state));
}

void set_velocities(Simulation& simulation, std::span<const Vec3> velocities) {
  State state = simulation.state();
  require_one_per_agent(velocities.size(), state.size(), "velocities");
  const Column<std::uint32_t> order = id_order(state, simulation.workers());
  for (std::size_t k = 0; k < order.size(); ++k) {
    set_velocity(state, order[k], checked_vector(velocities[k], "velocities"));
  }
  simulation.replace_state(std::move(state));
}

void set_attribute(Simulation& simulation, std::size_t attribute, std::span<const float> values) {
  State state = simulation.state();
  const std::string& name = simulation.model().attributes[attribute].name;
  require_one_per_agent(values.size(), state.size(), name);
  const Column<std::uint32_t> order = id_order(state, simulation.workers());
  for (std::size_t k = 0; k < order.size(); ++k) {
    if (!std::isfinite(values[k])) refuse(name, "cannot take {}; use finite numbers", values[k]);
    state.attributes[attribute][order[k]] = values[k];
  }
  simulation.replace_state(std::move(state));
}

void accelerate(Simulation& simulation, std::span<const std::uint32_t> ids,
                std::span<const Vec3> accelerations) {
  require_one_per_agent(accelerations.size(), ids.size(), "force");
  for (const Vec3 acceleration : accelerations) checked_vector(acceleration, "force");
  simulation.set_forces(std::make_shared<ExternalForces>(
      ExternalForces{{ids.begin(), ids.end()}, {accelerations.begin(), accelerations.end()}}));
}

}  // namespace shoal::core
