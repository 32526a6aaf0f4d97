#pragma once

#include "core/geometry/layout.hpp"
#include "gpu/device/resources.hpp"

namespace shoal::core::vulkan {

using gpu::Address;

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is the name of a type.
#define POINTER_TO(Name, Element, alignment) using Name = Address
#include "gpu/backend/shaders/layout.inl"
#undef POINTER_TO
#pragma GCC diagnostic pop

inline constexpr std::size_t kItemBytes = 8;
inline constexpr std::size_t kQuadBytes = 16;

/// The arguments of a kernel that may query the obstacles.
template <class Job>
struct WithSet {
  Job job;
  SetView set;
};

}  // namespace shoal::core::vulkan
