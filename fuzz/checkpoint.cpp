// Fuzzes the checkpoint reader.
#include "io/checkpoint/checkpoint_file.hpp"
#include "target.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) { io::read_checkpoint(memory_file(with_checksum(bytes))); }

}  // namespace shoal::core::fuzz
