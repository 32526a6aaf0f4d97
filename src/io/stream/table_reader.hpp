#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "layers.hpp"

namespace shoal::io {

/// Splits the text of a table into rows of cells, as in RFC 4180. It finds the separator, which is
/// a comma, semicolon, tab, `|` or spaces, and skips blank rows. Agent tables and matrices are both
/// read through it. `source` is the file's name in messages.
class TableReader {
 public:
  using Cells = std::vector<std::string>;

  /// Uses the separator that yields the most numbers in the first `rows` rows. It stands before the
  /// first row.
  static TableReader of_numbers(std::string_view text, const std::string& source, std::size_t rows);
  /// Uses the first separator that yields a header, and stands on that row, past any titles.
  static std::optional<TableReader> at_header(std::string_view text, const std::string& source,
                                              const std::function<bool(const Cells&)>& is_header);

  /// Advances to the next row. Returns false after the last.
  bool next();

  /// Unquoted and trimmed, with trailing empty cells removed.
  [[nodiscard]] const Cells& cells() const { return cells_; }
  /// The number of cells, with those.
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] char separator() const { return separator_; }
  /// The file and the line on which the row starts.
  [[nodiscard]] std::string origin() const;
  [[nodiscard]] std::size_t line() const { return row_line_; }

 private:
  TableReader(std::string_view text, char separator, std::string source)
      : text_(text), separator_(separator), source_(std::move(source)) {}

  /// `next`, but an unclosed quote is no error, as the separator may be the wrong one.
  bool split_row();
  std::string read_cell();

  std::string_view text_;
  char separator_;
  std::string source_;
  Cells cells_;
  std::size_t width_ = 0;
  std::size_t line_ = 1;
  std::size_t row_line_ = 1;
  bool unclosed_quote_ = false;
};

/// Parses the numbers of one file. Many locales write a decimal comma. In a file with both marks,
/// either could be a thousands separator, so each file must use only one.
class CellParser {
 public:
  struct Reading {
    double number = 0;
    std::string_view remedy;  ///< what to do about a cell that is not a finite number, else empty
  };

  explicit CellParser(char separator) : separator_(separator) {}

  Reading read(std::string_view cell);

 private:
  char separator_;
  char decimal_mark_ = '\0';
};

/// Whether a cell would be a number in some file, with either decimal mark.
bool is_number_cell(std::string_view cell);
/// Whether a cell is empty, or is one of the words for a missing value, such as NA or NaN.
bool is_missing_cell(std::string_view cell);

}  // namespace shoal::io
