#pragma once

#include <zlib.h>

#include <span>
#include <string_view>

namespace shoal::core {

/// Inflates a zlib stream incrementally, never further than requested.
class Inflater {
 public:
  /// `compressed` must outlive it.
  explicit Inflater(std::string_view packed);
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater();

  /// Fills `out`, which must be under 4 GB. Returns false if the stream is damaged or ends early.
  [[nodiscard]] bool fill(std::span<char> piece);
  /// Whether the stream ends here, with the right checksum.
  [[nodiscard]] bool finish();

 private:
  std::string_view unread_;
  z_stream stream_{};
  int status_ = Z_OK;
};

}  // namespace shoal::core
