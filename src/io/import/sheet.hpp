#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "layers.hpp"

namespace shoal::io {

/// Enough for a matrix with the maximum number of species, at full double precision.
inline constexpr std::uint64_t kMaxSheetBytes = 32'000'000;

/// A block of numbers saved or pasted from a spreadsheet, with any text above and below it.
struct Sheet {
  struct Row {
    std::vector<std::string> cells;
    std::size_t line;
  };

  std::string source;  ///< the file's name in messages
  char separator;
  std::vector<Row> above;  ///< titles and headings
  std::vector<Row> block;  ///< from the first row that is mostly numbers to the last
  std::vector<Row> below;

  /// "file:line", for messages.
  [[nodiscard]] std::string origin(const Row& row) const;
};

/// Picks the separator that yields the most numbers, and drops columns that are blank throughout
/// the block. Throws InputError for text with almost no numbers.
Sheet read_sheet(std::string_view text, const std::string& source);

}  // namespace shoal::io
