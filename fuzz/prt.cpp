// Fuzzes the PRT reader. Particles are parsed before zlib's checksum, so it need not be recomputed.
#include "io/points/prt_reader.hpp"
#include "target.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) { io::read_prt_points(bytes, "input", {3, {"fish", "shark"}}); }

}  // namespace shoal::core::fuzz
