// For a build with SHOAL_FILES off, where a path is only a name.
#include <cmath>
#include <cstddef>
#include <limits>

#include "core/base/system.hpp"

namespace shoal::core {

/// With 32-bit addresses, as in WebAssembly, this refuses sizes that would overflow.
double free_memory() { return static_cast<double>(std::numeric_limits<std::ptrdiff_t>::max()); }
double free_address_space() { return HUGE_VAL; }
std::int64_t process_id() { return 0; }
std::filesystem::path absolute_path(const std::filesystem::path& path) { return path; }
std::filesystem::path normal_path(const std::filesystem::path& path) {
  return path.lexically_normal();
}
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  return normal_path(a) == normal_path(b);
}

}  // namespace shoal::core
