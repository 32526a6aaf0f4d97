#include "io/stream/zlib_writer.hpp"

#include <zlib.h>

#include <array>
#include <new>

namespace shoal::io {

struct ZlibWriter::Deflater {
  z_stream stream;
  std::array<Bytef, 1U << 18U> block;
};

ZlibWriter::ZlibWriter(platform::ByteSink& file)
    : file_(file), deflater_(std::make_unique<Deflater>()) {
  if (deflateInit(&deflater_->stream, Z_NO_COMPRESSION) != Z_OK) throw std::bad_alloc();
}

ZlibWriter::~ZlibWriter() { deflateEnd(&deflater_->stream); }

void ZlibWriter::finish() { pump(Z_FINISH); }

void ZlibWriter::put(std::string_view bytes) {
  deflater_->stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  deflater_->stream.avail_in = bytes.size();
  pump(Z_NO_FLUSH);
}

void ZlibWriter::pump(int flush) {
  auto& [stream, block] = *deflater_;
  do {
    stream.next_out = block.data();
    stream.avail_out = block.size();
    deflate(&stream, flush);
    file_.write(block.data(), block.size() - stream.avail_out);
  } while (stream.avail_out == 0);
}

}  // namespace shoal::io
