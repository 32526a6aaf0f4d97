#pragma once

#include <span>
#include <vector>

#include "core/geometry/transform.hpp"
#include "io/assets/gltf/gltf_file.hpp"

namespace shoal::io {

/// The elements of an accessor, flattened, with normalized integers converted to fractions.
struct AccessorData {
  std::vector<double> numbers;
  std::size_t width = 1;  ///< components per element

  [[nodiscard]] std::size_t size() const { return numbers.size() / width; }
  [[nodiscard]] std::span<const double> at(std::size_t index) const {
    return std::span(numbers).subspan(index * width, width);
  }
  /// Up to three components of an element. `fallback` supplies the rest, or all if there is no
  /// data.
  [[nodiscard]] Vec3d vector_at(std::size_t index, Vec3d fallback = {}) const;
};

/// Reads the accessor that `index` refers to. It may hold numbers that are not finite.
AccessorData read_accessor(const GltfFile& file, const GltfJson& index);
/// The same, for one that must have `width` components, all of them finite.
AccessorData read_finite_accessor(const GltfFile& file, const GltfJson& index, std::size_t width);

/// Converts stored integers to fractions, if the accessor is normalized.
void normalize_integers(const GltfJson& accessor, AccessorData& data);

/// False for NaN, infinity and numbers so large that they would overflow later.
inline bool is_usable_number(double number) { return std::abs(number) < 1e12; }

/// Converts a column-major 4 × 4 matrix.
Affine affine_from_columns(std::span<const double> matrix);

}  // namespace shoal::io
