#pragma once

#include "model/scene.hpp"
#include "model/state.hpp"

namespace shoal::core {

/// The agents at the start of the warm-up, with ids from 0 in the order of the species. Each
/// depends only on the seed, its id and its species. `scene` is for messages.
State spawn(const Scene& scene, const Model& model, const Workers& workers);

/// Readies a state that was made for other rules, or read from a table: adds the columns that the
/// model needs, drops the others, and brings agents round into a wrapping box.
void conform(State& state, const Model& model);

}  // namespace shoal::core
