#pragma once

#include <zlib.h>

#include <span>
#include <string_view>

#include "layers.hpp"

namespace shoal::io {

/// Inflates a zlib stream incrementally, never further than requested.
class ZlibReader {
 public:
  /// `compressed` must outlive it.
  explicit ZlibReader(std::string_view compressed);
  ZlibReader(const ZlibReader&) = delete;
  ZlibReader& operator=(const ZlibReader&) = delete;
  ~ZlibReader();

  /// Fills `out`, which must be under 4 GB. Returns false if the stream is damaged or ends early.
  [[nodiscard]] bool read(std::span<char> out);
  /// Whether the stream ends here, with the right checksum.
  [[nodiscard]] bool finish();

 private:
  std::string_view unread_;
  z_stream stream_{};
  int status_ = Z_OK;
};

}  // namespace shoal::io
