#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/math/random.hpp"
#include "core/base/thread_pool.hpp"

namespace shoal::core {

/// For each of `from`, the index of its own one among `to`, which is as long. The sum of the
/// squared distances is close to its minimum, at which straight paths never meet (Turpin, Michael
/// and Kumar 2014). It takes O(n log n) time.
std::vector<std::uint32_t> assign_points(std::span<const Vec3d> from, std::span<const Vec3d> to,
                                         RandomKey key, const ThreadPool& workers);

}  // namespace shoal::core
