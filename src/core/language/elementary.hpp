#pragma once

#include "core/base/math/scalar.hpp"
#include "core/geometry/collision_types.hpp"

namespace shoal::core::scalar {
#define SHOAL_LAW_NAME Elementary
#define SHOAL_LAW_FILE "core/language/elementary.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace shoal::core::scalar
