#include "support/agreement.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/reference/reference_backend.hpp"

namespace shoal::core::test {
namespace {

bool is_at_cutoff(const State& state, std::size_t i, const World& world, const Cutoffs& cut_offs) {
  const double rounding = 3e-7 * length(state.position.get(i));
  const double furthest = cut_offs.distances.empty() ? 0 : std::ranges::max(cut_offs.distances);
  for (std::size_t j = 0; j < state.size(); ++j) {
    const Vec3d offset = world.minimum_image(state.position.get(j) - state.position.get(i));
    const double d = length(offset);
    if (d == 0 || d > 1.001 * furthest) continue;
    for (const double cutoff : cut_offs.distances) {
      if (std::abs(d - cutoff) < 2e-6 * cutoff + rounding) return true;
    }
    for (const double angle : cut_offs.view_angles) {
      const double edge = std::cos(angle * std::numbers::pi / 360);
      if (std::abs(dot(state.heading.get(i), offset) / d - edge) < 2e-6 + rounding / d) return true;
    }
  }
  return false;
}

/// Whether a slightly larger or smaller radius changes the agent's avoidance or contact.
bool is_grazing(const reference::StepContext& view, std::size_t i, State& scratch) {
  if (view.input.collision_world.node_count == 0 &&
      view.input.collision_world.boundary != BOUNDARY_WALLS)
    return false;
  std::vector<Vec3d> velocities;
  for (const double epsilon : {-2e-4, 0.0, 2e-4}) {
    MotionData motion = view.motion;
    motion.min_params[view.state.species[i]].radius += epsilon;
    motion.max_params[view.state.species[i]].radius += epsilon;
    reference::advance({view.model, motion, view.state, view.input}, i, scratch);
    velocities.push_back(scratch.velocity.get(i));
  }
  return length(velocities[0] - velocities[1]) + length(velocities[2] - velocities[1]) >
         1e-3 * length(velocities[1]);
}

}  // namespace

::testing::AssertionResult step_agrees(Simulation& simulation, const Cutoffs& cut_offs,
                                       std::size_t max_compared) {
  const Model& model = simulation.model();
  const MotionData motion(model);
  const State before = simulation.state();
  const Column<std::uint32_t> order = id_order(before, simulation.workers());
  const Frame after = after_steps(simulation, 1);

  State expected = before;
  double error = 0;
  double change = 0;
  std::size_t sampled = 0;
  std::size_t compared = 0;
  for (std::size_t k = 0; k < order.size(); k += (order.size() + max_compared - 1) / max_compared) {
    const std::size_t i = order[k];
    ++sampled;
    const reference::StepContext view{model, motion, before, simulation.last_input()};
    if (is_at_cutoff(before, i, model.world, cut_offs) || is_grazing(view, i, expected)) continue;
    ++compared;
    reference::advance(view, i, expected);
    const Vec3d velocity = expected.velocity.get(i);
    error += std::pow(length(to_vec3d(after.velocity[k]) - velocity), 2);
    change += std::pow(length(before.velocity.get(i) - velocity), 2);

    const Vec3d position = expected.position.get(i);
    const double drift = length(model.world.minimum_image(to_vec3d(after.position[k]) - position));
    if (drift > 1e-6 * (1 + length(position)) + 1e-3 * motion.dt * (1 + length(velocity))) {
      return ::testing::AssertionFailure() << "agent " << after.id[k] << " is " << drift << " away";
    }
  }
  if (compared * 4 < sampled * 3) {
    return ::testing::AssertionFailure()
           << "only " << compared << " of " << sampled << " were compared";
  }
  if (error <= 1e-8 * change) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "the RMS error is " << std::sqrt(error / change);
}

}  // namespace shoal::core::test
