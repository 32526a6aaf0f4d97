#pragma once

#include <string_view>

namespace shoal::core {

/// Throws InputError if `bytes` exceeds the memory left by the machine, the container or the
/// process's limit. The message reads "`where`: `what` would take 9 GB of memory, ...; `remedy`".
void require_memory(double bytes, std::string_view where, std::string_view what,
                    std::string_view remedy);

}  // namespace shoal::core
