#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/scene/scene_keys.hpp"
#include "layers.hpp"

namespace shoal::io {

/// Enough for a matrix with the maximum number of species, at full double precision.
inline constexpr std::uint64_t kMaxSheetBytes = 32'000'000;
/// Leaves room for titles, labels and notes around the largest matrix.
inline constexpr std::size_t kMaxSheetSide = kMaxSpecies + 50;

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
  std::vector<std::string> notes;  ///< for the user: anything else that was left out

  /// "file:line", for messages.
  [[nodiscard]] std::string origin(const Row& row) const;
};

/// Throws InputError if the row would make the sheet too large.
void add_sheet_row(Sheet::Row row, const std::string& source, std::vector<Sheet::Row>& rows);

/// Reads a table, or a matrix in brackets. Drops columns that are blank throughout the block.
/// Throws InputError for text with almost no numbers.
Sheet read_sheet(std::string_view text, const std::string& source);

}  // namespace shoal::io
