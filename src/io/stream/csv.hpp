#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shoal::core {

/// `text` as one cell: in quotes if it holds a quote or any program's separator.
std::string csv_cell(std::string_view text);

/// Splits text into rows of cells, as in RFC 4180 but with any separator. Blank rows are skipped.
class CsvRows {
 public:
  /// `source` is what messages call the text.
  CsvRows(std::string_view text, char separator, std::string source)
      : text_(text), separator_(separator), source_(std::move(source)) {}

  /// Moves on to the next row. Returns false after the last.
  bool next();

  /// Without quotes, the spaces round them, or the empty ones at the end of the row.
  [[nodiscard]] const std::vector<std::string>& cells() const { return cells_; }
  [[nodiscard]] char separator() const { return separator_; }
  /// The file and the line on which the row starts.
  [[nodiscard]] std::string origin() const;
  [[nodiscard]] std::size_t line() const { return row_line_; }
  /// Whether the text ended inside quotes, which then took in all the rest of it.
  [[nodiscard]] bool is_cut_short() const { return cut_short_; }

 private:
  std::string read_cell();

  std::string_view text_;
  char separator_;
  std::string source_;
  std::vector<std::string> cells_;
  std::size_t line_ = 1;
  std::size_t row_line_ = 1;
  bool cut_short_ = false;
};

/// Reads the numbers of one file. Spreadsheets in many countries write a decimal comma, and a file
/// that also has points could mean either as a thousands separator, so it must keep to one.
class CsvNumbers {
 public:
  struct Reading {
    double number = 0;
    std::string_view remedy;  ///< what to do about a cell that is not a finite number, else empty
  };

  explicit CsvNumbers(char separator) : separator_(separator) {}

  Reading read(std::string_view cell);

 private:
  char separator_;
  char decimal_mark_ = '\0';
};

/// Whether a cell would be a number in some file, with either decimal mark.
bool is_csv_number(std::string_view cell);

}  // namespace shoal::core
