#include "run/outputs/file_pattern.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>


namespace shoal::core {

namespace fs = std::filesystem;

namespace {

fs::path resolved(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

}  // namespace

FilePattern::FilePattern(fs::path path) : path_(std::move(path)) {
  const std::string name = path_.filename().string();
  const std::size_t last = name.rfind('#');
  if (last == std::string::npos) return;
  const std::size_t first = name.find_last_not_of('#', last) + 1;  // npos + 1 is 0
  before_ = name.substr(0, first);
  digits_ = last + 1 - first;
  after_ = name.substr(last + 1);
}

fs::path FilePattern::at(std::int64_t frame) const {
  if (!is_sequence()) return path_;
  return path_.parent_path() / fmt::format("{}{:0{}}{}", before_, frame, digits_, after_);
}

bool FilePattern::covers(const fs::path& file) const {
  if (!is_sequence()) return same_file(path_, file);
  for (const fs::path& alias : {file, resolved(file)}) {
    const std::string name = alias.filename().string();
    if (name.size() <= before_.size() + after_.size()) continue;
    const auto frame =
        parse_integer(name.substr(before_.size(), name.size() - before_.size() - after_.size()));
    if (same_file(at(frame.value_or(0)), file)) return true;
  }
  return false;
}

FilePattern FilePattern::beside(std::string_view ending) const {
  return FilePattern(path_.parent_path() / (path_.stem() += ending));
}

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  if (fs::is_other(a, ignored)) return false;  // any number of outputs may go to /dev/null
  return fs::equivalent(a, b, ignored) || (!resolved(a).empty() && resolved(a) == resolved(b));
}

}  // namespace shoal::core
