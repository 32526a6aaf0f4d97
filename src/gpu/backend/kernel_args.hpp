#pragma once

#include "core/behaviors/locomotion/locomotion_types.hpp"
#include "core/geometry/collision_types.hpp"
#include "gpu/device/resources.hpp"

namespace shoal::gpu::backend {

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is the name of a type.
#define POINTER_TO(Name, Element, alignment) using Name = Address
#include "gpu/backend/shaders/kernel_args.inl"
#undef POINTER_TO
#pragma GCC diagnostic pop

inline constexpr std::size_t kItemBytes = 8;
inline constexpr std::size_t kQuadBytes = 16;

/// The arguments of a kernel that may query the obstacles.
template <class Job>
struct WithObstacles {
  Job job;
  CollisionWorldView world;
};

}  // namespace shoal::gpu::backend
