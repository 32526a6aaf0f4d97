// Fuzzes the checkpoint reader. The checksum is recomputed, or almost no input would get past it.
#include "io/checkpoint/checkpoint.hpp"
#include "core/base/hash.hpp"
#include "target.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) {
  if (bytes.size() < sizeof(std::uint64_t)) return;
  std::string mended(bytes.substr(0, bytes.size() - sizeof(std::uint64_t)));
  Hasher hasher;
  hasher.add(mended.data(), mended.size());
  const std::uint64_t checksum = hasher.value();
  mended.append(reinterpret_cast<const char*>(&checksum), sizeof checksum);
  read_checkpoint(file_with(mended));
}

}  // namespace shoal::core::fuzz
