// Fuzzes the input of `shoal import`: a matrix, a Hunar Ahmad preset, or a zip.
#include "io/import/import.hpp"
#include "target.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) { import_scene(file_with(bytes)); }

}  // namespace shoal::core::fuzz
