#pragma once

#include "core/geometry/collision_types.hpp"

/// The collision queries, for one path at a time in double precision.
namespace shoal::core::scalar {
#include "core/geometry/query/wrap_queries.inl"
}  // namespace shoal::core::scalar
