#include "core/sim/divergence.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "core/reference/reference_backend.hpp"

namespace shoal::core {

std::string explain_divergence(const Scene& scene, const Model& model, const State& state,
                               const StepInput& input, std::uint32_t id) {
  const auto index = static_cast<std::size_t>(std::ranges::find(state.id, id) - state.id.begin());
  const MotionData motion = input.species ? input.species->motion : MotionData(model);
  std::string cause =
      scene.time().message(keys_of<TimeKeys>().step, "is the likely cause; lower it");
  double strongest = 0;
  for (const ActiveBehavior& active : input.behaviors) {
    const reference::Effect effect =
        reference::evaluate({model, motion, state, input}, active, index);
    const double magnitude =
        length(effect.acceleration) + length(effect.velocity.value_or(Vec3d())) / motion.dt;
    if (magnitude <= strongest) continue;
    strongest = magnitude;
    const Table& table = scene.behaviors()[active.behavior->table];
    cause = table.message(table.schema().key(active.law->gain_key),
                          "is the likely cause; weaken it, or lower \"time.step\"");
  }
  return fmt::format("at step {}, the motion of agent {} of species {} is no longer finite\n{}",
                     state.step + 1, id, quote(model.species[state.species[index]].name), cause);
}

std::string explain_failed_check(const Scene& scene, const Model& model, std::int64_t step,
                                 std::uint32_t number) {
  const Behavior& behavior =
      *std::ranges::find(model.behaviors, StepFailure::table_of(number), &Behavior::table);
  const language::Check& check =
      behavior.program->checks.at(number - StepFailure::number_of(behavior));
  const Table& table = scene.behaviors()[behavior.table];
  return table.message_at(
      table.schema().key(check.is_in_when ? "when" : "code"), check.offset,
      fmt::format(
          "at step {}, {}", step + 1,
          check.problem == language::Check::Problem::kNoSuchSpecies
              ? "this gives a number that no species has; assign the name of one"
              : "this gives a value that is not finite; look for a division by 0, a root or "
                "logarithm of a negative number, or a value that grows without end"));
}

}  // namespace shoal::core
