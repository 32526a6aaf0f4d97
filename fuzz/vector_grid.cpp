// Fuzzes the readers of NumPy arrays and FGA files.
#include "io/fields/vector_grid_file.hpp"
#include "target.hpp"

namespace shoal::core::fuzz {

void parse(std::string_view bytes) { io::parse_vector_grid(std::string(bytes), "input"); }

}  // namespace shoal::core::fuzz
