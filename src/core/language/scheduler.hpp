#pragma once

#include "core/language/graph.hpp"

namespace shoal::core::language {

/// Divides the nodes that the outputs need into the program's uniforms and passes. Each value is
/// computed as seldom as its dependence allows: once a step, once an agent or once a pair.
void schedule(Graph& graph, std::vector<Output> outputs, Program& program);

}  // namespace shoal::core::language
