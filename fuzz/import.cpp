// Fuzzes the input of `shoal import`: a matrix, a Hunar Ahmad preset, or a zip.
#include "io/import/import.hpp"
#include "target.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) { io::import_scene(memory_file(bytes)); }

}  // namespace shoal::core::fuzz
