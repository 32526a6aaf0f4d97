#pragma once

#include "core/model/model.hpp"
#include "core/scene/scene.hpp"

namespace shoal::core {

/// Compiles the [[emitter]] tables into a model that already has its world, timing and species.
void compile_emitters(const Scene& scene, Model& model);

/// How many agents an emitter owes by `time`, with a fraction for the next. It is the area under
/// its rate, so it does not depend on the step.
double agents_owed(const Table& table, const Emitter& emitter, double time);

/// Its keys at a time. A direction that is just passing through nothing keeps its first value.
Table emitter_at(const Table& table, double time);

/// For a table with no keyframes left. The center is the world's if it follows a target.
Spawn emitter_shape(const Table& table, const World& world);

}  // namespace shoal::core
