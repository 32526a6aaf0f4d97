// Fuzzes the checkpoint reader. The checksum is recomputed, or almost no input would get past it.
#include "core/base/hash.hpp"
#include "io/checkpoint/checkpoint_file.hpp"
#include "target.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) {
  if (bytes.size() < sizeof(std::uint64_t)) return;
  std::string repaired(bytes.substr(0, bytes.size() - sizeof(std::uint64_t)));
  Hasher hasher;
  hasher.add(repaired.data(), repaired.size());
  const std::uint64_t checksum = hasher.value();
  repaired.append(reinterpret_cast<const char*>(&checksum), sizeof checksum);
  io::read_checkpoint(memory_file(repaired));
}

}  // namespace shoal::core::fuzz
