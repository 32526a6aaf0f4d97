#include "io/stream/csv.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace shoal::io {

std::string csv_cell(std::string_view text) {
  if (text.find_first_of("\",;\t\n") == std::string_view::npos) return std::string(text);
  std::string cell = "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string CsvReader::origin() const { return fmt::format("{}:{}", source_, line()); }

std::string CsvReader::read_cell() {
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
  return std::string(trim(cell));
}

bool CsvReader::next() {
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
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  }
  return !cells_.empty();
}

CsvNumberParser::Reading CsvNumberParser::read(std::string_view cell) {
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
  if (!std::isfinite(number)) return {.remedy = "use a plain number"};
  return {number};
}

bool is_csv_number(std::string_view cell) {
  return CsvNumberParser('\t').read(cell).remedy.empty();
}

}  // namespace shoal::io
