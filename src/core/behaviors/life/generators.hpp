#pragma once

#include <cstddef>
#include <cstdint>

#include "core/base/math/matrix.hpp"

namespace shoal::core {

enum class MatrixGenerator { kRandom, kSymmetric, kChains, kSnakes, kZero };

/// A Particle Life matrix. A random cell depends only on the seed and its place, so adding a
/// species leaves the others' rules alone.
Matrix generate_matrix(MatrixGenerator generator, std::uint64_t seed, std::size_t rows,
                       std::size_t columns);

}  // namespace shoal::core
