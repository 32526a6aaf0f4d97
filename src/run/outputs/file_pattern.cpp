#include "run/outputs/file_pattern.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

namespace shoal::run {

namespace fs = std::filesystem;

namespace {

fs::path canonical_path(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

}  // namespace

FilePattern::FilePattern(fs::path path) : path_(std::move(path)) {
  const std::string name = path_.filename().string();
  const std::size_t last = name.rfind('#');
  if (last == std::string::npos) return;
  const std::size_t first = name.find_last_not_of('#', last) + 1;  // npos + 1 is 0
  prefix_ = name.substr(0, first);
  digits_ = last + 1 - first;
  suffix_ = name.substr(last + 1);
}

fs::path FilePattern::at(std::int64_t frame) const {
  if (!is_sequence()) return path_;
  return path_.parent_path() / fmt::format("{}{:0{}}{}", prefix_, frame, digits_, suffix_);
}

bool FilePattern::may_overwrite(const fs::path& file) const {
  if (!is_sequence()) return same_file(path_, file);
  for (const fs::path& alias : {file, canonical_path(file)}) {
    const std::string name = alias.filename().string();
    if (name.size() <= prefix_.size() + suffix_.size()) continue;
    const auto frame =
        parse_integer(name.substr(prefix_.size(), name.size() - prefix_.size() - suffix_.size()));
    if (same_file(at(frame.value_or(0)), file)) return true;
  }
  return false;
}

FilePattern FilePattern::with_suffix(std::string_view suffix) const {
  return FilePattern(path_.parent_path() / (path_.stem() += suffix));
}

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  if (fs::is_other(a, ignored)) return false;  // any number of outputs may go to /dev/null
  return fs::equivalent(a, b, ignored) ||
         (!canonical_path(a).empty() && canonical_path(a) == canonical_path(b));
}

}  // namespace shoal::run
