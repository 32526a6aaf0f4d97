#pragma once

#include "core/geometry/collision_types.hpp"

namespace shoal::core {

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are the names of types.
#define ARRAY_OF(Name, Element) using Name = ArrayOf<Element>
#include "core/behaviors/locomotion/locomotion_types.inl"
#undef ARRAY_OF

}  // namespace shoal::core
