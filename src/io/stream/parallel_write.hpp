#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "core/base/serialization.hpp"
#include "core/base/thread_pool.hpp"
#include "platform/byte_sink.hpp"

namespace shoal::io {

/// Writes, in order, the bytes that `encode(block, k)` appends for each k below `count`. Encoding
/// takes longer than writing, so blocks are encoded in parallel.
template <class Make>
void write_parallel(platform::ByteSink& file, std::size_t count, const ThreadPool& workers,
                    const Make& encode) {
  constexpr std::size_t kBlock = 2048;
  const auto blocks_in = [](std::size_t items) { return (items + kBlock - 1) / kBlock; };
  std::vector<fmt::memory_buffer> blocks(
      std::min(blocks_in(count), 4 * static_cast<std::size_t>(workers.threads())));
  for (std::size_t first = 0; first < count; first += blocks.size() * kBlock) {
    const std::size_t used = std::min(blocks.size(), blocks_in(count - first));
    workers.for_each(used, 1, [&](std::size_t block) {
      blocks[block].clear();
      const std::size_t begin = first + block * kBlock;
      for (std::size_t k = begin; k < std::min(begin + kBlock, count); ++k)
        encode(blocks[block], k);
    });
    for (std::size_t block = 0; block < used; ++block) {
      file.write(blocks[block].data(), blocks[block].size());
    }
  }
}

/// Appends the raw bytes of these values to a block.
void put_bytes(fmt::memory_buffer& block, const TriviallyCopyable auto&... values) {
  const std::size_t size = block.size();
  block.resize(size + (sizeof values + ...));
  char* out = block.data() + size;
  ((std::memcpy(out, &values, sizeof values), out += sizeof values), ...);
}

}  // namespace shoal::io
