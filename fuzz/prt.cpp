// The particles of a PRT file. They are read before zlib's checksum, so that needs no mending.
#include "io/points/prt_reader.hpp"
#include "target.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) { read_prt_points(bytes, "input", {3, {"fish", "shark"}}); }

}  // namespace shoal::core::fuzz
