// Fuzzes the Radiance HDR decoder.
#include "io/assets/radiance_file.hpp"
#include "target.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) { std::ignore = RadianceFile(bytes, "input").decode(); }

}  // namespace shoal::core::fuzz
