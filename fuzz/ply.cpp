// Fuzzes the PLY point reader.
#include "io/points/ply_reader.hpp"
#include "target.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) {
  io::read_ply_points(std::string(bytes), "input", {3, {"fish", "shark"}});
}

}  // namespace shoal::core::fuzz
