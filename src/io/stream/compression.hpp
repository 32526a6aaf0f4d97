#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace shoal::core {

/// Byte-shuffles values of `width` bytes (all first bytes, then all second bytes, and so on) and
/// compresses them as one zstd frame. Shuffling groups the high bytes, which vary little.
std::string compress(std::string_view values, std::size_t width);

/// The inverse. Returns false unless the data decompresses to exactly the size of `values`.
[[nodiscard]] bool expand(std::string_view packed, std::size_t width, std::span<std::byte> values);

}  // namespace shoal::core
