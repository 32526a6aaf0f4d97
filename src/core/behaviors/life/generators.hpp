#pragma once

#include <cstddef>
#include <cstdint>

#include "core/base/math/matrix.hpp"

namespace shoal::core {

enum class MatrixGenerator { kRandom, kSymmetric, kChains, kSnakes, kZero };

/// Generates a Particle Life matrix. A random cell depends only on the seed, its row and its
/// column, so adding a species does not change the others' rules.
Matrix generate_matrix(MatrixGenerator generator, std::uint64_t seed, std::size_t rows,
                       std::size_t columns);

}  // namespace shoal::core
