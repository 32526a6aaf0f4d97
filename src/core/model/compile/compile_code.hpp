#pragma once

#include "core/model/compile/compile_behaviors.hpp"

/// Connects a behavior's `code` and `when` to its scene.
namespace shoal::core {

/// Gives the behavior its program, if its table has either key. One whose code has no reduction
/// loses its neighbors. Throws InputError for a mistake, and returns warnings.
std::vector<std::string> compile_code(const Scene& scene, const Model& model, Behavior& behavior);

/// Adds to `law` what the program needs for the step that starts at `time`. `table` is the
/// behavior's, evaluated at that time.
void prepare_code(const Table& table, const Model& model, const Behavior& behavior, double time,
                  const TargetFinder& find_target, LawData& law);

}  // namespace shoal::core
