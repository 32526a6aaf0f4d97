#include "core/sim/divergence.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "core/reference/reference_backend.hpp"

namespace shoal::core {

std::string explain_divergence(const Scene& scene, const Model& model, const State& state,
                               const StepInput& input, std::uint32_t id) {
  const auto index = static_cast<std::size_t>(std::ranges::find(state.id, id) - state.id.begin());
  const MotionData motion(model);
  std::string cause =
      scene.time().message(keys_of<TimeKeys>().step, "is the likely cause; lower it");
  double strongest = 0;
  for (const ActiveBehavior& active : input.behaviors) {
    const double magnitude =
        length(reference::evaluate({model, motion, state, input}, active, index).acceleration);
    if (magnitude <= strongest) continue;
    strongest = magnitude;
    const Table& table = scene.behaviors()[active.behavior->table];
    cause = table.message(table.schema().key(active.law->gain_key),
                          "is the likely cause; weaken it, or lower \"time.step\"");
  }
  return fmt::format("at step {}, the motion of agent {} of species {} is no longer finite\n{}",
                     state.step + 1, id, quote(model.species[state.species[index]].name), cause);
}

}  // namespace shoal::core
