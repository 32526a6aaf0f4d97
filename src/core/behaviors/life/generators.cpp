#include "core/behaviors/life/generators.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/math/random.hpp"

namespace shoal::core {

Matrix generate_matrix(MatrixGenerator generator, std::uint64_t seed, std::size_t rows,
                       std::size_t columns) {
  const RandomKey key(seed, "matrix");
  // Three decimals keep a saved matrix fit to read and edit.
  const auto draw = [&](std::size_t row, std::size_t column) {
    Random random(key, static_cast<std::uint32_t>((row << 16U) | column));
    return std::floor(2001 * random.uniform() - 1000) / 1000;
  };
  const std::size_t cycle = std::max(rows, columns);
  const auto cell = [&](std::size_t row, std::size_t column) -> double {
    const bool next = column == (row + 1) % cycle;
    const bool previous = row == (column + 1) % cycle;
    switch (generator) {
      case MatrixGenerator::kRandom:
        return draw(row, column);
      case MatrixGenerator::kSymmetric:
        return draw(std::min(row, column), std::max(row, column));
      case MatrixGenerator::kChains:
        return row == column || next || previous ? 1 : -1;
      case MatrixGenerator::kSnakes:
        return row == column ? 1 : (next ? 0.2 : 0);
      case MatrixGenerator::kZero:
        break;
    }
    return 0;
  };

  Matrix matrix(rows, columns);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column)
      matrix(row, column) = cell(row, column);
  }
  return matrix;
}

}  // namespace shoal::core
