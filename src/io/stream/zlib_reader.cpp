#include "io/stream/zlib_reader.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <new>

namespace shoal::io {

ZlibReader::ZlibReader(std::string_view compressed) : unread_(compressed) {
  if (inflateInit(&stream_) != Z_OK) throw std::bad_alloc();
}

ZlibReader::~ZlibReader() { inflateEnd(&stream_); }

bool ZlibReader::read(std::span<char> out) {
  stream_.next_out = reinterpret_cast<Bytef*>(out.data());
  stream_.avail_out = out.size();
  while (stream_.avail_out > 0 && status_ == Z_OK) {
    const uInt offered = std::min<std::size_t>(unread_.size(), UINT_MAX);
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(unread_.data()));
    stream_.avail_in = offered;
    status_ = inflate(&stream_, Z_NO_FLUSH);
    unread_.remove_prefix(offered - stream_.avail_in);
  }
  return stream_.avail_out == 0;
}

bool ZlibReader::finish() {
  std::array<char, 1> excess{};
  return !read(excess) && status_ == Z_STREAM_END;
}

}  // namespace shoal::io
