#pragma once

#include <functional>

#include "core/model/model.hpp"
#include "core/scene/scene.hpp"

namespace shoal::core {

/// Compiles the [[behavior]] tables into a model that already has its world, timing and species.
void compile_behaviors(const Scene& scene, Model& model);

/// A behavior with its species, targets and time range, but no law or program yet.
Behavior resolve_behavior(const Scene& scene, const Model& model, std::size_t index);

/// Returns the position of the scene's target with this index, at a time.
using TargetFinder = std::function<Vec3d(std::size_t, double)>;

/// A behavior's table at a time, with each target replaced by its position.
Table evaluate_table(const Scene& scene, const Model& model, const Behavior& behavior, double time,
                     const TargetFinder& find_target);
PrepareContext make_context(const Model& model, const Behavior& behavior, double time);
/// The index in the scene of each of its `obstacles`.
std::vector<int> obstacle_indices(const Scene& scene, const Behavior& behavior);

/// A behavior's law for the step that starts at `time`.
LawData prepare_law(const Scene& scene, const Model& model, const Behavior& behavior, double time,
                    const TargetFinder& find_target, const LawAssets& assets = {});

/// Replaces generated values, such as a random matrix, with explicit numbers.
void expand_generated_values(Scene& scene, const Model& model);

}  // namespace shoal::core
