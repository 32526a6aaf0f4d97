#include "core/base/hash.hpp"

#include <xxhash.h>

#include <bit>

namespace shoal::core {

static_assert(std::endian::native == std::endian::little,
              "hashes and binary files assume little-endian numbers");

struct Hasher::Stream {
  XXH3_state_t state;
};

Hasher::Hasher() : stream_(std::make_unique<Stream>()) { XXH3_64bits_reset(&stream_->state); }

Hasher::~Hasher() = default;

void Hasher::add(const void* data, std::size_t size) {
  XXH3_64bits_update(&stream_->state, data, size);
}

std::uint64_t Hasher::value() const { return XXH3_64bits_digest(&stream_->state); }

}  // namespace shoal::core
