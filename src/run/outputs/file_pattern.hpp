#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "layers.hpp"

namespace shoal::run {

/// An output path. Consecutive `#` characters in the file name stand for the frame number.
class FilePattern {
 public:
  explicit FilePattern(std::filesystem::path path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] bool is_sequence() const { return digits_ > 0; }
  /// The number is zero-padded to the count of `#`.
  [[nodiscard]] std::filesystem::path at(std::int64_t frame) const;
  /// The numbers of the files of this sequence that exist, in order.
  [[nodiscard]] std::vector<std::int64_t> existing_numbers() const;
  /// Whether writing this output could replace `file`, under any of its names.
  [[nodiscard]] bool may_overwrite(const std::filesystem::path& file) const;
  /// The same path with `suffix` in place of its extension.
  [[nodiscard]] FilePattern with_suffix(std::string_view suffix) const;

 private:
  /// The number that a file of the sequence would have, judging by the length of its name.
  [[nodiscard]] std::optional<std::int64_t> number_in(const std::filesystem::path& file) const;

  std::filesystem::path path_;
  std::string prefix_;
  std::size_t digits_ = 0;
  std::string suffix_;
};

/// Whether two paths lead to one file, which need not exist yet.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace shoal::run
