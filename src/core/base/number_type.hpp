#pragma once

#include <bit>
#include <cstddef>
#include <string_view>

namespace shoal::core {

/// How a binary file stores a number.
struct NumberType {
  enum Kind { kSigned, kUnsigned, kFloat };

  Kind kind;
  std::size_t size;  ///< in bytes, up to 8; a float has 2, 4 or 8

  /// Decodes the number at the start of `bytes`, which must hold at least `size` bytes.
  [[nodiscard]] double read(std::string_view bytes, std::endian order = std::endian::little) const;

  bool operator==(const NumberType&) const = default;
};

}  // namespace shoal::core
