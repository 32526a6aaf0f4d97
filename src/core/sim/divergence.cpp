#include "core/sim/divergence.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/reference/reference.hpp"
#include "core/base/text.hpp"

namespace shoal::core {

std::string explain_divergence(const Scene& scene, const Model& model, const State& state,
                               const Cue& cue, std::uint32_t id) {
  const auto place = static_cast<std::size_t>(std::ranges::find(state.id, id) - state.id.begin());
  const MotionData motion(model);
  std::string cause =
      scene.time().remark(keys_of<TimeKeys>().step, "is the likely cause; lower it");
  double hardest = 0;
  for (const Act& act : cue.acts) {
    const double push =
        length(reference::evaluate({model, motion, state, cue}, act, place).acceleration);
    if (push <= hardest) continue;
    hardest = push;
    const Table& table = scene.behaviors()[act.behavior->table];
    cause = table.remark(table.schema().key(act.law->gain),
                         "is the likely cause; weaken it, or lower \"time.step\"");
  }
  return fmt::format("at step {}, the motion of agent {} of species {} is no longer finite\n{}",
                     state.step + 1, id, quote(model.species[state.species[place]].name), cause);
}

}  // namespace shoal::core
