#pragma once

#include <zlib.h>

#include <span>
#include <string_view>

namespace shoal::core {

/// Unpacks a zlib stream piece by piece, and so never further than it is asked to.
class Inflater {
 public:
  /// `packed` must outlive it.
  explicit Inflater(std::string_view packed);
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater();

  /// False if the stream is damaged, or ends first. `piece` is under 4 GB.
  [[nodiscard]] bool fill(std::span<char> piece);
  /// Whether the stream ends here, with the right checksum.
  [[nodiscard]] bool finish();

 private:
  std::string_view unread_;
  z_stream stream_{};
  int status_ = Z_OK;
};

}  // namespace shoal::core
