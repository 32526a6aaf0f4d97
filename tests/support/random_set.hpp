#pragma once

#include <cstdint>
#include <string>

#include "support/support.hpp"

namespace shoal::core::test {

/// A scene of random still obstacles: crowded, thin, mirrored, unevenly scaled and far from the
/// origin, with agents of random sizes and speeds that are drawn into them. Meshes go in `folder`.
std::string random_set(std::uint32_t seed, const Scratch& folder);

}  // namespace shoal::core::test
