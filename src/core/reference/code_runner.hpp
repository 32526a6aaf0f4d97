#pragma once

#include "core/reference/reference_backend.hpp"

namespace shoal::core::reference {

/// Runs a behavior's program for agent `i`, and updates its attributes. `row` is the index of its
/// species among the behavior's actors.
Effect run_code(const StepContext& context, const ActiveBehavior& active, std::size_t row,
                std::size_t i, Attributes& attributes);

Attributes stored_attributes(const State& state, std::size_t i);

}  // namespace shoal::core::reference
