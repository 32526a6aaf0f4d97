#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

#include "core/base/hash.hpp"
#include "core/base/serialization.hpp"

/// Shared harness. Each fuzz target includes this once and defines `parse`.
namespace shoal::core::fuzz {

/// May throw InputError. Any other exception, a crash, a leak or a hang is a bug.
void parse(std::string_view bytes);

/// For readers that take a path. The file is in memory, and holds `bytes` until the next call.
inline std::filesystem::path memory_file(std::string_view bytes) {
  static const int file = memfd_create("input", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, bytes.data(), bytes.size(), 0) != std::ssize(bytes)) {
    std::abort();
  }
  return "/proc/self/fd/" + std::to_string(file);
}

/// Makes the last eight bytes the checksum of the rest, or almost no input would get past it.
inline std::string with_checksum(std::string_view bytes) {
  const std::string body(bytes.substr(0, bytes.size() - sizeof(std::uint64_t)));
  Hasher hasher;
  hasher.add(body.data(), body.size());
  return body + std::string(bytes_of(hasher.value()));
}

}  // namespace shoal::core::fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers): each target is a program of one file
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    shoal::core::fuzz::parse({reinterpret_cast<const char*>(data), size});
  } catch (const shoal::InputError&) {
    // Rejection is the right answer to most inputs.
  }
  return 0;
}
