// Fuzzes the Radiance HDR decoder.
#include "io/assets/images/radiance_file.hpp"
#include "target.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) { std::ignore = io::RadianceFile(bytes, "input").decode(); }

}  // namespace shoal::core::fuzz
