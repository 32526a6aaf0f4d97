#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "layers.hpp"

namespace shoal::io {

/// Formats one cell, quoted if it contains a quote or any common separator.
std::string csv_cell(std::string_view text);

/// Splits text into rows of cells, as in RFC 4180 but with any separator. Blank rows are skipped.
class CsvReader {
 public:
  /// `source` is the file's name in messages.
  CsvReader(std::string_view text, char separator, std::string source)
      : text_(text), separator_(separator), source_(std::move(source)) {}

  /// Advances to the next row. Returns false after the last.
  bool next();

  /// Unquoted and trimmed, with trailing empty cells removed.
  [[nodiscard]] const std::vector<std::string>& cells() const { return cells_; }
  [[nodiscard]] char separator() const { return separator_; }
  /// The file and the line on which the row starts.
  [[nodiscard]] std::string origin() const;
  [[nodiscard]] std::size_t line() const { return row_line_; }
  /// Whether the text ended inside a quoted cell, which then swallowed the rest of it.
  [[nodiscard]] bool has_unclosed_quote() const { return unclosed_quote_; }

 private:
  std::string read_cell();

  std::string_view text_;
  char separator_;
  std::string source_;
  std::vector<std::string> cells_;
  std::size_t line_ = 1;
  std::size_t row_line_ = 1;
  bool unclosed_quote_ = false;
};

/// Parses the numbers of one file. Many locales write a decimal comma. In a file with both marks,
/// either could be a thousands separator, so each file must use only one.
class CsvNumberParser {
 public:
  struct Reading {
    double number = 0;
    std::string_view remedy;  ///< what to do about a cell that is not a finite number, else empty
  };

  explicit CsvNumberParser(char separator) : separator_(separator) {}

  Reading read(std::string_view cell);

 private:
  char separator_;
  char decimal_mark_ = '\0';
};

/// Whether a cell would be a number in some file, with either decimal mark.
bool is_csv_number(std::string_view cell);

}  // namespace shoal::io
