// The Linux implementation of `free_memory`, declared in core/base/memory.hpp.
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>

#include "core/base/memory.hpp"

namespace shoal::core {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

/// The number that follows the word `label` in a file, or that starts it if there is no label.
double read_number(const char* path, std::string_view label, double fallback) {
  std::ifstream file(path);
  std::string word;
  while (word != label && file >> word) {
  }
  double number = 0;
  return file >> number ? number : fallback;
}

}  // namespace

double free_memory() {
  const auto process_bytes = [](std::string_view label) {
    return 1024 * read_number("/proc/self/status", label, 0);
  };
  const double machine = 1024 * read_number("/proc/meminfo", "MemAvailable:", kUnlimited);
  const double container =
      std::min(read_number("/sys/fs/cgroup/memory.max", "", kUnlimited),
               read_number("/sys/fs/cgroup/memory/memory.limit_in_bytes", "", kUnlimited));
  rlimit limit{};
  const bool limited = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  const double process = limited ? static_cast<double>(limit.rlim_cur) : kUnlimited;
  return std::max(0.0, std::min({machine, container - process_bytes("VmRSS:"),
                                 process - process_bytes("VmSize:")}));
}

}  // namespace shoal::core
