#include "io/stream/table_reader.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace shoal::io {
namespace {

constexpr std::string_view kCellSeparators = "\t;,| ";

/// Text that is pasted from a web page often has no-break spaces.
std::string_view trim_cell(std::string_view cell) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  for (std::size_t size = SIZE_MAX; cell.size() < size;) {
    size = cell.size();
    cell = trim(cell);
    if (cell.starts_with(kNoBreakSpace)) cell.remove_prefix(kNoBreakSpace.size());
    if (cell.ends_with(kNoBreakSpace)) cell.remove_suffix(kNoBreakSpace.size());
  }
  return cell;
}

}  // namespace

/// A wrong separator can also yield numbers, as a comma does in "0,5;0,3", but leaves non-numeric
/// cells between them. So each row scores its numbers minus its other cells, and at least 0. Ties
/// go to the most numbers, so that a table full of bad cells still gets errors about those cells.
TableReader TableReader::of_numbers(std::string_view text, const std::string& source,
                                    std::size_t rows) {
  const auto score = [&](char separator) {
    std::ptrdiff_t total = 0;
    std::ptrdiff_t all_numbers = 0;
    TableReader table(text, separator, source);
    for (std::size_t row = 0; row < rows && table.split_row(); ++row) {
      const std::ptrdiff_t numbers = std::ranges::count_if(table.cells_, is_number_cell);
      const std::ptrdiff_t filled = std::ssize(table.cells_) - std::ranges::count(table.cells_, "");
      total += std::max<std::ptrdiff_t>(0, numbers - (filled - numbers));
      all_numbers += numbers;
    }
    return std::pair(total, all_numbers);
  };
  return {text, *std::ranges::max_element(kCellSeparators, {}, score), source};
}

std::optional<TableReader> TableReader::at_header(
    std::string_view text, const std::string& source,
    const std::function<bool(const Cells&)>& is_header) {
  constexpr int kMaxTitleRows = 50;
  for (const char separator : kCellSeparators) {
    TableReader table(text, separator, source);
    for (int row = 0; row < kMaxTitleRows && table.split_row(); ++row) {
      if (is_header(table.cells_)) return table;
    }
  }
  return std::nullopt;
}

std::string TableReader::origin() const { return fmt::format("{}:{}", source_, line()); }

std::string TableReader::read_cell() {
  while (text_.starts_with(' ')) text_.remove_prefix(1);
  std::string cell;
  for (bool opening = true; text_.starts_with('"'); opening = false) {
    const std::size_t close = std::min(text_.find('"', 1), text_.size());
    unclosed_quote_ = close == text_.size();
    if (!opening) cell += '"';
    cell += text_.substr(1, close - 1);
    text_.remove_prefix(std::min(close + 1, text_.size()));
  }
  line_ += std::ranges::count(cell, '\n');
  const auto size = static_cast<std::size_t>(
      std::ranges::find_if(text_, [&](char c) { return c == separator_ || c == '\n'; }) -
      text_.begin());
  cell += text_.substr(0, size);
  text_.remove_prefix(size);
  return std::string(trim_cell(cell));
}

bool TableReader::next() {
  const bool has_row = split_row();
  if (unclosed_quote_) refuse(origin(), "a quote is never closed; close it");
  return has_row;
}

bool TableReader::split_row() {
  constexpr std::size_t kMaxCells = 100'000;  // a cell takes far more memory than its text
  cells_.clear();
  while (cells_.empty() && !text_.empty()) {
    row_line_ = line_;
    for (bool more = true; more;) {
      if (cells_.size() == kMaxCells) {
        refuse(origin(), "this row has more than {} cells; check that it is the right file",
               format_count(kMaxCells));
      }
      cells_.push_back(read_cell());
      more = text_.starts_with(separator_);
      if (!text_.empty()) text_.remove_prefix(1);
    }
    ++line_;
    width_ = cells_.size();
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  }
  return !cells_.empty();
}

CellParser::Reading CellParser::read(std::string_view cell) {
  constexpr std::string_view kTypographicMinus = "\u2212";
  std::string text(cell);
  if (text.starts_with(kTypographicMinus)) text.replace(0, kTypographicMinus.size(), "-");
  if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);

  if (const std::size_t mark = text.find_first_of(".,"); mark != std::string::npos) {
    if (decimal_mark_ == '\0') decimal_mark_ = text[mark];
    const bool may_be_thousands = text[mark] == ',' && separator_ == ',';
    if (text[mark] != decimal_mark_ || may_be_thousands) {
      return {.remedy = "write all numbers with a decimal point and no thousands separator"};
    }
    text[mark] = '.';
  }
  const double number = parse_double(text).value_or(NAN);
  if (std::isfinite(number)) return {number};
  return {.remedy = is_utf8(cell) ? "use a plain number" : kSaveAsUtf8};
}

bool is_number_cell(std::string_view cell) { return CellParser('\t').read(cell).remedy.empty(); }

bool is_missing_cell(std::string_view cell) {
  // Some trackers write infinity for an animal that they have lost.
  constexpr std::array<std::string_view, 9> kWords = {"",    "na",   "n/a",  "#n/a", "<na>",
                                                      "nan", "null", "none", "inf"};
  return cell.size() < 5 && std::ranges::count(kWords, lower_case(cell)) > 0;
}

}  // namespace shoal::io
