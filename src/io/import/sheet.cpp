#include "io/import/sheet.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/scene/scene_keys.hpp"
#include "io/stream/csv.hpp"

namespace shoal::io {
namespace {

using Row = Sheet::Row;

/// Leaves room for titles, labels and notes around the largest matrix.
constexpr std::size_t kMaxSheetSide = kMaxSpecies + 50;

std::ptrdiff_t count_numbers(const std::vector<std::string>& cells) {
  return std::ranges::count_if(cells, is_csv_number);
}

std::ptrdiff_t count_nonempty(const std::vector<std::string>& cells) {
  return std::ssize(cells) - std::ranges::count(cells, "");
}

/// A wrong separator can also yield numbers, as a comma does in "0,5;0,3", but leaves non-numeric
/// cells between them. So each row scores its numbers minus its other cells, and at least 0. Ties
/// go to the most numbers, so that a table full of bad cells still gets errors about those cells.
char find_separator(std::string_view text, const std::string& source) {
  const auto score = [&](char separator) {
    std::ptrdiff_t total = 0;
    std::ptrdiff_t all_numbers = 0;
    CsvReader rows(text, separator, source);
    for (std::size_t row = 0; row < kMaxSheetSide && rows.next(); ++row) {
      const std::ptrdiff_t numbers = count_numbers(rows.cells());
      total += std::max<std::ptrdiff_t>(0, numbers - (count_nonempty(rows.cells()) - numbers));
      all_numbers += numbers;
    }
    return std::pair(total, all_numbers);
  };
  constexpr std::string_view kSeparators = "\t;,| ";
  return *std::ranges::max_element(kSeparators, {}, score);
}

std::vector<Row> read_rows(CsvReader rows) {
  std::vector<Row> all;
  while (rows.next()) {
    if (rows.has_unclosed_quote()) refuse(rows.origin(), "a quote is never closed; close it");
    if (all.size() == kMaxSheetSide || rows.cells().size() > kMaxSheetSide) {
      refuse(rows.origin(),
             "this is too large for a matrix, which has at most {} rows and columns; check that it "
             "is the right file",
             format_count(kMaxSpecies));
    }
    all.push_back({rows.cells(), rows.line()});
  }
  return all;
}

void remove_blank_columns(std::vector<Row>& rows) {
  for (std::size_t column = kMaxSheetSide; column-- > 0;) {
    const auto is_blank = [&](const Row& row) {
      return column >= row.cells.size() || row.cells[column].empty();
    };
    if (!std::ranges::all_of(rows, is_blank)) continue;
    for (Row& row : rows) {
      if (column < row.cells.size()) row.cells.erase(row.cells.begin() + column);
    }
  }
}

}  // namespace

std::string Sheet::origin(const Row& row) const { return fmt::format("{}:{}", source, row.line); }

Sheet read_sheet(std::string_view text, const std::string& source) {
  const char separator = find_separator(text, source);
  const std::vector<Row> rows = read_rows({text, separator, source});

  std::ptrdiff_t max_numbers = 0;
  for (const Row& row : rows) max_numbers = std::max(max_numbers, count_numbers(row.cells));
  const auto is_prose = [](const Row& row) {
    return 3 * count_numbers(row.cells) <= count_nonempty(row.cells);
  };
  if (std::ranges::all_of(rows, is_prose)) {
    refuse(source, "{}; give a save of Tom Mohr's, a preset of Hunar Ahmad's, or a matrix",
           rows.empty() ? "this is empty" : "this has no rows of numbers");
  }
  const auto is_in_block = [&](const Row& row) {
    return 2 * count_numbers(row.cells) > max_numbers;
  };
  const auto first = std::ranges::find_if(rows, is_in_block);
  const auto end = std::find_if(rows.rbegin(), rows.rend(), is_in_block).base();

  Sheet sheet{source, separator, {rows.begin(), first}, {first, end}, {end, rows.end()}};
  remove_blank_columns(sheet.block);
  return sheet;
}

}  // namespace shoal::io
