#pragma once

#include "core/language/graph.hpp"

namespace shoal::core::language {

/// Adds an equivalent of each node that has no annotations, and in which some pairs of operations
/// of the pair loop are joined, as each operation costs an interpreter a store. Returns their ids.
std::vector<NodeId> fuse_operations(Graph& graph);

}  // namespace shoal::core::language
