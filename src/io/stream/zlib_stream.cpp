#include "io/stream/zlib_stream.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <new>

namespace shoal::core {

struct ZlibStream::Deflater {
  z_stream stream;
  std::array<Bytef, 1U << 18U> block;
};

ZlibStream::ZlibStream(ByteSink& file) : file_(file), deflater_(std::make_unique<Deflater>()) {
  if (deflateInit(&deflater_->stream, Z_NO_COMPRESSION) != Z_OK) throw std::bad_alloc();
}

ZlibStream::~ZlibStream() { deflateEnd(&deflater_->stream); }

void ZlibStream::finish() { pump(Z_FINISH); }

void ZlibStream::put(std::string_view bytes) {
  deflater_->stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  deflater_->stream.avail_in = bytes.size();
  pump(Z_NO_FLUSH);
}

void ZlibStream::pump(int flush) {
  auto& [stream, block] = *deflater_;
  do {
    stream.next_out = block.data();
    stream.avail_out = block.size();
    deflate(&stream, flush);
    file_.write(block.data(), block.size() - stream.avail_out);
  } while (stream.avail_out == 0);
}

}  // namespace shoal::core
