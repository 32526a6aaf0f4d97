#pragma once

#include <string_view>

namespace shoal::core {

/// Bytes that the process may still allocate. The platform layer defines it; in a build without
/// that layer, it is infinite.
double free_memory();

/// Refuses work that needs more memory than the machine, its container or the process's own limit
/// leaves free. The message reads "`where`: `what` would take 9 GB of memory, ...; `remedy`".
void require_memory(double bytes, std::string_view where, std::string_view what,
                    std::string_view remedy);

}  // namespace shoal::core
