#pragma once

#include "core/model/model.hpp"
#include "core/scene/scene.hpp"

namespace shoal::core {

/// Compiles the [[emitter]] tables into a model that already has its world, timing and species.
void compile_emitters(const Scene& scene, Model& model);

/// The fractional number of agents that an emitter should have emitted by `time`. It is the
/// integral of the rate, so it does not depend on the time step.
double cumulative_emission(const Table& table, const Emitter& emitter, double time);

/// Evaluates an emitter's keyframes. A direction or axis that interpolates to the zero vector falls
/// back to its first keyframe.
Table emitter_at(const Table& table, double time);

/// `table` must be evaluated (no keyframes). If it follows a target, the center is the default.
SpawnConfig emitter_shape(const Table& table, const World& world);

}  // namespace shoal::core
