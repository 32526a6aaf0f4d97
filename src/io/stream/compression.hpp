#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "layers.hpp"

namespace shoal::io {

/// Byte-shuffles values of `width` bytes (all first bytes, then all second bytes, and so on) and
/// compresses them as one zstd frame. Shuffling groups the high bytes, which vary little.
std::string shuffle_compress(std::string_view values, std::size_t width);

/// The inverse. Returns false unless the data decompresses to exactly the size of `values`.
[[nodiscard]] bool shuffle_decompress(std::string_view compressed, std::size_t width,
                                      std::span<std::byte> values);

}  // namespace shoal::io
