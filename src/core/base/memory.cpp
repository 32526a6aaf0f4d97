#include "core/base/memory.hpp"

#include "core/base/error.hpp"
#include "core/base/system.hpp"
#include "core/base/text.hpp"

namespace shoal::core {

void require_memory(double bytes, std::string_view where, std::string_view what,
                    std::string_view remedy) {
  constexpr double kNegligibleBytes = 1e6;  // not worth reading /proc and /sys for
  if (bytes < kNegligibleBytes) return;
  const double free = free_memory();
  if (bytes > free) {
    refuse(where, "{} would take {} of memory, and {} is free; {}", what, format_bytes(bytes),
           format_bytes(free), remedy);
  }
}

}  // namespace shoal::core
