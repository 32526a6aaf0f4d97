#include "run/outputs/file_pattern.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"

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

std::optional<std::int64_t> FilePattern::number_in(const fs::path& file) const {
  const std::string name = file.filename().string();
  if (name.size() <= prefix_.size() + suffix_.size()) return std::nullopt;
  return parse_integer(name.substr(prefix_.size(), name.size() - prefix_.size() - suffix_.size()));
}

std::vector<std::int64_t> FilePattern::existing_numbers() const {
  std::vector<std::int64_t> numbers;
  std::error_code error;
  for (fs::directory_iterator entry(path_.has_parent_path() ? path_.parent_path() : ".", error),
       end;
       !error && entry != end; entry.increment(error)) {
    const std::optional<std::int64_t> number = number_in(entry->path());
    if (number && at(*number).filename() == entry->path().filename()) numbers.push_back(*number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

bool FilePattern::may_overwrite(const fs::path& file) const {
  if (!is_sequence()) return same_file(path_, file);
  for (const fs::path& alias : {file, canonical_path(file)}) {
    const std::optional<std::int64_t> frame = number_in(alias);
    if (frame && same_file(at(*frame), file)) return true;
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
