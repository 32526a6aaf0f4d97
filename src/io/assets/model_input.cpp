#include "io/assets/model_input.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "platform/input_file.hpp"

namespace shoal::io {

std::string read_model_bytes(const std::filesystem::path& file) {
  std::string bytes = platform::read_bytes(file, kMaxModelFileBytes);
  if (bytes.empty()) refuse(file.string(), "is empty; export or copy it again");
  if (bytes.starts_with("version https://git-lfs")) {
    refuse(file.string(), "is a Git LFS pointer, and not the file itself; run `git lfs pull`");
  }
  return bytes;
}

bool is_file(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

std::filesystem::path find_referenced_file(const std::filesystem::path& model, std::string name) {
  std::ranges::replace(name, '\\', '/');
  const std::filesystem::path folder = model.parent_path();
  const std::filesystem::path filename = std::filesystem::path(name).filename();
  for (const auto& candidate : {folder / name, folder / filename, folder / "textures" / filename}) {
    if (is_file(candidate)) return candidate;
  }
  return folder / name;
}

std::string missing_file_warning(const std::filesystem::path& model, std::string_view kind,
                                 const std::filesystem::path& file) {
  const std::string name = file.filename().string();
  return fmt::format("{}: its {} {} is missing, and is left out; copy that file beside the model",
                     model.string(), kind, quote(is_utf8(name) ? name : percent_encode(name)));
}

}  // namespace shoal::io
