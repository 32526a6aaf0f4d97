#pragma once

#include <cstddef>
#include <string_view>

#include "layers.hpp"

namespace shoal::platform {

/// An abstract output stream of bytes. A failed write throws `Error`.
class ByteSink {
 public:
  ByteSink() = default;
  ByteSink(const ByteSink&) = delete;
  ByteSink& operator=(const ByteSink&) = delete;
  virtual ~ByteSink() = default;

  void write(std::string_view bytes) {
    if (!bytes.empty()) put(bytes);
  }
  void write(const void* data, std::size_t size) { write({static_cast<const char*>(data), size}); }

 private:
  virtual void put(std::string_view bytes) = 0;
};

}  // namespace shoal::platform
