#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace shoal::core {

/// One zstd frame of values that are `width` bytes each: all their first bytes, then all their
/// second bytes, and so on. The high bytes of numbers vary little, and so come together.
std::string compress(std::string_view values, std::size_t width);

/// Returns whether `packed` held exactly as many bytes as `values`.
[[nodiscard]] bool expand(std::string_view packed, std::size_t width, std::span<std::byte> values);

}  // namespace shoal::core
