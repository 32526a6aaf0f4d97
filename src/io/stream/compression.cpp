#include "io/stream/compression.hpp"

#include <zstd.h>

#include <new>
#include <vector>

namespace shoal::io {

std::string shuffle_compress(std::string_view values, std::size_t width) {
  const std::size_t count = values.size() / width;
  std::vector<char> planes(values.size());
  for (std::size_t byte = 0; byte < width; ++byte) {
    for (std::size_t k = 0; k < count; ++k) planes[byte * count + k] = values[k * width + byte];
  }
  std::string compressed(ZSTD_compressBound(planes.size()), '\0');
  const std::size_t size =
      ZSTD_compress(compressed.data(), compressed.size(), planes.data(), planes.size(), 1);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  compressed.resize(size);
  return compressed;
}

bool shuffle_decompress(std::string_view compressed, std::size_t width,
                        std::span<std::byte> values) {
  std::vector<std::byte> planes(values.size());
  if (ZSTD_decompress(planes.data(), planes.size(), compressed.data(), compressed.size()) !=
      planes.size()) {
    return false;
  }
  const std::size_t count = values.size() / width;
  for (std::size_t byte = 0; byte < width; ++byte) {
    for (std::size_t k = 0; k < count; ++k) values[k * width + byte] = planes[byte * count + k];
  }
  return true;
}

}  // namespace shoal::io
