#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace shoal::core {

/// Streaming 64-bit XXH3. The result does not depend on how the input is split.
class Hasher {
 public:
  Hasher();
  Hasher(const Hasher&) = delete;
  Hasher& operator=(const Hasher&) = delete;
  ~Hasher();

  void add(const void* data, std::size_t size);
  [[nodiscard]] std::uint64_t value() const;

 private:
  struct Stream;
  std::unique_ptr<Stream> stream_;
};

}  // namespace shoal::core
