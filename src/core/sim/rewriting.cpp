#include "core/sim/rewriting.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/math/math.hpp"
#include "core/base/text.hpp"

namespace shoal::core {
namespace {

/// An impulse is scaled up to cancel the coming step's drag, by at most e to this power.
constexpr double kMostDecay = 20;

void require_one_each(std::span<const Vec3> vectors, std::size_t agents, std::string_view where) {
  if (vectors.size() == agents) return;
  refuse(where, "was given {} for {}; give one for each", counted(vectors.size(), "row"),
         counted(agents, "agent"));
}

void set_velocity(State& state, std::size_t i, const Point& velocity) {
  const Point before = state.velocity.get(i);
  state.velocity.set(i, velocity);
  const Point after = state.velocity.get(i);
  MotionData::Law law;
  if (state.heading.empty() || to_vec3(after) == to_vec3(before) || law.is_zero(after)) return;
  state.heading.set(i, law.unit(after));
}

}  // namespace

Point checked(Vec3 vector, std::string_view where) {
  if (length(to_point(vector)) < Bounds().high) return to_point(vector);
  refuse(where, "cannot take ({}, {}, {}); use finite numbers, within 1e9", vector.x, vector.y,
         vector.z);
}

void set_positions(Simulation& simulation, std::span<const Vec3> positions) {
  State state = simulation.state();
  require_one_each(positions, state.size(), "positions");
  const Column<std::uint32_t> order = id_order(state, simulation.workers());
  for (std::size_t k = 0; k < order.size(); ++k) {
    state.position.set(order[k], checked(positions[k], "positions"));
  }
  simulation.require_free_places(state, "positions");
  simulation.replace(std::move(state));
}

void set_velocities(Simulation& simulation, std::span<const Vec3> velocities) {
  State state = simulation.state();
  require_one_each(velocities, state.size(), "velocities");
  const Column<std::uint32_t> order = id_order(state, simulation.workers());
  for (std::size_t k = 0; k < order.size(); ++k) {
    set_velocity(state, order[k], checked(velocities[k], "velocities"));
  }
  simulation.replace(std::move(state));
}

void accelerate(Simulation& simulation, std::span<const std::uint32_t> ids,
                std::span<const Vec3> accelerations) {
  require_one_each(accelerations, ids.size(), "force");
  State state = simulation.state();
  const MotionData motion(simulation.model());
  std::size_t k = 0;
  for (const std::uint32_t i : id_order(state, simulation.workers())) {
    while (k < ids.size() && ids[k] < state.id[i]) ++k;
    if (k == ids.size() || ids[k] != state.id[i]) continue;
    const double drag = motion.traits(state.species[i], state.id[i]).drag;
    const double kick = motion.dt * portable::exp(std::min(drag * motion.dt, kMostDecay));
    set_velocity(state, i, state.velocity.get(i) + kick * checked(accelerations[k], "force"));
  }
  simulation.replace(std::move(state));
}

}  // namespace shoal::core
