// Fuzzes the GSD reader.
#include "io/points/gsd_reader.hpp"
#include "target.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) {
  io::read_gsd_points(bytes, "input", {3, {"a", "b"}, {}, {"qx", "charge"}});
}

}  // namespace shoal::core::fuzz
