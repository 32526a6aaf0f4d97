#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/column.hpp"

namespace shoal::core::cpu {

/// A table with one column per species, from which kernels gather a row for a SIMD vector of
/// agents.
class SpeciesTable {
 public:
  SpeciesTable() = default;
  SpeciesTable(std::size_t rows, std::size_t species)
      : species_(species), values_(rows * species), uniform_(rows, 1) {}

  /// Sets each entry of a row to `value(species)`.
  template <class Function>
  void fill(std::size_t row, const Function& value) {
    float* values = values_.data() + row * species_;
    for (std::size_t s = 0; s < species_; ++s) values[s] = static_cast<float>(value(s));
    uniform_[row] = std::all_of(values, values + species_, [&](float v) { return v == values[0]; });
  }

  [[nodiscard]] std::size_t species() const { return species_; }
  [[nodiscard]] const float* row(std::size_t row) const { return values_.data() + row * species_; }
  [[nodiscard]] bool is_uniform(std::size_t row) const { return uniform_[row] != 0; }

 private:
  std::size_t species_ = 0;
  Column<float> values_;
  std::vector<std::uint8_t> uniform_;
};

}  // namespace shoal::core::cpu
