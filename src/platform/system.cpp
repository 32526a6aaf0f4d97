// Linux's side of core/base/system.hpp. It is linked into the core.
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>

#include "core/base/system.hpp"

namespace shoal::core {
namespace {

namespace fs = std::filesystem;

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

double process_bytes(std::string_view label) {
  return 1024 * read_number("/proc/self/status", label, 0);
}

}  // namespace

double free_memory() {
  const double machine = 1024 * read_number("/proc/meminfo", "MemAvailable:", kUnlimited);
  const double container =
      std::min(read_number("/sys/fs/cgroup/memory.max", "", kUnlimited),
               read_number("/sys/fs/cgroup/memory/memory.limit_in_bytes", "", kUnlimited));
  return std::max(0.0,
                  std::min({machine, container - process_bytes("VmRSS:"), free_address_space()}));
}

double free_address_space() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return kUnlimited;
  return static_cast<double>(limit.rlim_cur) - process_bytes("VmSize:");
}

std::int64_t process_id() { return getpid(); }

fs::path absolute_path(const fs::path& path) { return fs::current_path() / path; }

fs::path normal_path(const fs::path& path) {
  // Lexical normalization is wrong after a symlink, where ".." is the parent of its target.
  fs::path normal;
  for (const fs::path& part : fs::absolute(path)) {
    std::error_code error;
    if (part == ".." && fs::is_symlink(normal, error)) normal = fs::weakly_canonical(normal, error);
    normal = (normal / part).lexically_normal();
    if (!normal.has_filename()) normal = normal.parent_path();
  }
  return normal;
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing);
}

}  // namespace shoal::core
