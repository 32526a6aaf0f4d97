#include "io/import/sheet.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/scene/scene_keys.hpp"
#include "io/import/bracketed_matrix.hpp"
#include "io/stream/table_reader.hpp"

namespace shoal::io {
namespace {

using Row = Sheet::Row;

std::ptrdiff_t count_numbers(const std::vector<std::string>& cells) {
  return std::ranges::count_if(cells, is_number_cell);
}

std::ptrdiff_t count_nonempty(const std::vector<std::string>& cells) {
  return std::ssize(cells) - std::ranges::count(cells, "");
}

std::vector<Row> read_rows(TableReader rows, const std::string& source) {
  std::vector<Row> all;
  while (rows.next()) add_sheet_row({rows.cells(), rows.line()}, source, all);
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

void add_sheet_row(Row row, const std::string& source, std::vector<Row>& rows) {
  if (rows.size() == kMaxSheetSide || row.cells.size() > kMaxSheetSide) {
    refuse(fmt::format("{}:{}", source, row.line),
           "this is too large for a matrix, which has at most {} rows and columns; check that it "
           "is the right file",
           format_count(kMaxSpecies));
  }
  rows.push_back(std::move(row));
}

Sheet read_sheet(std::string_view text, const std::string& source) {
  if (std::optional<Sheet> sheet = read_bracketed_matrix(text, source)) return std::move(*sheet);
  const TableReader table = TableReader::of_numbers(text, source, kMaxSheetSide);
  const std::vector<Row> rows = read_rows(table, source);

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

  Sheet sheet{source, table.separator(), {rows.begin(), first}, {first, end}, {end, rows.end()}};
  remove_blank_columns(sheet.block);
  return sheet;
}

}  // namespace shoal::io
