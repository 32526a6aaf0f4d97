#include "io/stream/inflater.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <new>

namespace shoal::core {

Inflater::Inflater(std::string_view packed) : unread_(packed) {
  if (inflateInit(&stream_) != Z_OK) throw std::bad_alloc();
}

Inflater::~Inflater() { inflateEnd(&stream_); }

bool Inflater::fill(std::span<char> piece) {
  stream_.next_out = reinterpret_cast<Bytef*>(piece.data());
  stream_.avail_out = piece.size();
  while (stream_.avail_out > 0 && status_ == Z_OK) {
    const uInt offered = std::min<std::size_t>(unread_.size(), UINT_MAX);
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(unread_.data()));
    stream_.avail_in = offered;
    status_ = inflate(&stream_, Z_NO_FLUSH);
    unread_.remove_prefix(offered - stream_.avail_in);
  }
  return stream_.avail_out == 0;
}

bool Inflater::finish() {
  std::array<char, 1> excess{};
  return !fill(excess) && status_ == Z_STREAM_END;
}

}  // namespace shoal::core
