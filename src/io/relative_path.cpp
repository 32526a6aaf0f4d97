#include "io/relative_path.hpp"

#include "core/base/system.hpp"

namespace shoal::io {

std::filesystem::path path_from_saved_file(const std::filesystem::path& saved,
                                           const std::filesystem::path& file) {
  namespace fs = std::filesystem;
  fs::path folder = normal_path(saved).parent_path();
  fs::path target = normal_path(file);
  if (fs::path below = target.lexically_relative(folder); !below.empty() && *below.begin() != "..")
    return below;

  // ".." leads up from where the folder really is, and not from a symlink to it.
  std::error_code ignored;
  folder = fs::weakly_canonical(folder, ignored);
  const fs::path real = fs::weakly_canonical(target.parent_path(), ignored) / target.filename();
  const auto top = [](const fs::path& path) {
    const fs::path names = path.relative_path();
    return names.empty() ? names : *names.begin();
  };
  return top(folder) == top(real) ? real.lexically_relative(folder) : target;
}

}  // namespace shoal::io
