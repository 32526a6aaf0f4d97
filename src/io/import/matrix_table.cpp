#include "io/import/matrix_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/scene/scene_keys.hpp"
#include "io/stream/table_reader.hpp"

namespace shoal::io {
namespace {

using Row = Sheet::Row;
using Labels = std::vector<std::string>;

/// Whether the cells count up from 0 or from 1.
bool is_numbering(const Labels& cells) {
  std::size_t next = !cells.empty() && cells[0] == "1" ? 1 : 0;
  return cells.size() > 1 && std::ranges::all_of(cells, [&](const auto& cell) {
           return cell == std::to_string(next++);
         });
}

/// Also counts a number with stray marks, such as "0.5]" or "50%", which is an error and no label.
bool holds_number(std::string_view cell) {
  if (cell == "...") return true;  // NumPy's mark for the numbers that it left out
  constexpr std::string_view kMarks = "[](){}%$'";
  while (cell.ends_with(',') || cell.ends_with(';')) cell.remove_suffix(1);
  const std::size_t first = cell.find_first_not_of(kMarks);
  if (first == std::string_view::npos) return false;
  cell = cell.substr(first, cell.find_last_not_of(kMarks) + 1 - first);
  // R labels its rows "[1,]" and its columns "[,1]".
  return !cell.starts_with(',') && !cell.ends_with(',') && is_number_cell(cell);
}

class MatrixReader {
 public:
  explicit MatrixReader(Sheet sheet) : sheet_(std::move(sheet)), rows_(sheet_.block) {}

  MatrixTable read() {
    table_.notes = sheet_.notes;
    drop_column_numbers();
    const Labels row_labels = take_row_labels();
    drop_trailing_text(row_labels);
    require_square();
    const Labels column_labels = take_column_labels();
    const std::vector<std::size_t> columns = match_columns(row_labels, column_labels);

    table_.matrix = Matrix(rows_.size(), rows_.size());
    CellParser numbers(sheet_.separator);
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      for (std::size_t column = 0; column < rows_.size(); ++column) {
        table_.matrix(row, column) = read_cell(numbers, rows_[row], columns[column]);
      }
    }
    table_.names = row_labels.empty() ? column_labels : row_labels;
    note_unread_lines();
    return table_;
  }

 private:
  void drop_column_numbers() {
    Labels numbers;
    std::ranges::copy_if(rows_[0].cells, std::back_inserter(numbers), is_number_cell);
    if (rows_.size() != numbers.size() + 1 || !is_numbering(numbers)) return;
    rows_.erase(rows_.begin());
    has_column_numbers_ = true;
    table_.notes.emplace_back("The first row counts up, and is taken to number the columns.");
  }

  /// Removes the label column from the rows and returns it. Row numbers are removed but not
  /// returned.
  Labels take_row_labels() {
    for (std::size_t column = 0; column < rows_[0].cells.size(); ++column) {
      Labels cells;
      for (const Row& row : rows_) {
        cells.push_back(column < row.cells.size() ? row.cells[column] : "");
      }
      const bool is_numbered =
          column == 0 && rows_[0].cells.size() == rows_.size() + 1 && is_numbering(cells);
      if (!is_numbered && std::ranges::any_of(cells, holds_number)) continue;

      for (std::size_t row = 0; row < rows_.size(); ++row) {
        if (!is_numbered) require_name(cells, row, rows_[row]);
        rows_[row].cells.erase(rows_[row].cells.begin() + column);
      }
      label_column_ = column;
      if (!is_numbered) return cells;
      table_.notes.emplace_back("The first column counts up, and is taken to number the rows.");
      break;
    }
    return {};
  }

  /// Removes text to the right of the numbers in labeled rows, and any heading above it.
  void drop_trailing_text(const Labels& row_labels) {
    const std::size_t width = rows_.size();
    const auto is_longer = [&](const Row& row) { return row.cells.size() > width; };
    const auto has_more_numbers = [&](const Row& row) {
      return is_longer(row) &&
             std::any_of(row.cells.begin() + width, row.cells.end(), holds_number);
    };
    if (row_labels.empty() || std::ranges::none_of(rows_, is_longer) ||
        std::ranges::any_of(rows_, has_more_numbers)) {
      return;
    }
    for (Row& row : rows_) row.cells.resize(std::min(row.cells.size(), width));
    table_.notes.emplace_back("Left out: the words to the right of the matrix.");
    if (sheet_.above.empty()) return;
    std::erase_if(sheet_.above.back().cells, [&](const std::string& heading) {
      return std::ranges::count(row_labels, lower_case(heading), lower_case) == 0;
    });
  }

  /// The row above the numbers holds labels if it has one per column; otherwise it is a title.
  Labels take_column_labels() {
    if (has_column_numbers_ || sheet_.above.empty()) return {};
    const Row& row = sheet_.above.back();
    Labels labels = row.cells;
    std::erase(labels, "");
    if (label_column_ && labels.size() == rows_.size() + 1) {
      labels.erase(labels.begin() + *label_column_);
    }
    if (labels.size() != rows_.size() || std::ranges::any_of(labels, holds_number)) return {};
    for (std::size_t k = 0; k < labels.size(); ++k) require_name(labels, k, row);
    sheet_.above.pop_back();
    return labels;
  }

  void require_name(const Labels& labels, std::size_t k, const Row& row) const {
    if (!is_utf8(labels[k])) refuse(sheet_.origin(row), "{}", kSaveAsUtf8);
    const auto& keys = keys_of<SpeciesKeys>();
    if (const std::string problem = keys[keys.name].validate(labels[k]); !problem.empty()) {
      refuse(sheet_.origin(row), "a label {}", problem);
    }
    if (std::count(labels.begin(), labels.begin() + k, labels[k]) > 0) {
      refuse(sheet_.origin(row), "the label {} is used twice; rename one", quote(labels[k]));
    }
  }

  void require_square() const {
    const std::size_t width = rows_[0].cells.size();
    for (const Row& row : rows_) {
      if (row.cells.size() == width) continue;
      refuse(sheet_.origin(row),
             "this row has {} and line {} has {}; check whether one is cut short, and write 0 for "
             "no reaction",
             pluralize(row.cells.size(), "cell"), rows_[0].line, width);
    }
    if (width != rows_.size()) {
      refuse(sheet_.origin(rows_.back()),
             "the numbers end after {} of {}, and a matrix has as many rows as columns; check "
             "whether it is cut short or has totals",
             pluralize(rows_.size(), "row"), width);
    }
    if (width > kMaxSpecies) {
      refuse(sheet_.source, "this matrix has {}; use at most {}", pluralize(width, "row"),
             format_count(kMaxSpecies));
    }
  }

  /// For each row, the column of the same species.
  std::vector<std::size_t> match_columns(const Labels& row_labels, const Labels& column_labels) {
    std::vector<std::size_t> in_order(rows_.size());
    std::iota(in_order.begin(), in_order.end(), 0);
    if (row_labels.empty() || column_labels.empty()) return in_order;

    std::vector<std::size_t> columns;
    for (const std::string& label : row_labels) {
      auto found = std::ranges::find(column_labels, label);
      if (found == column_labels.end()) {
        found = std::ranges::find(column_labels, lower_case(label), lower_case);
      }
      columns.push_back(found - column_labels.begin());
    }
    if (std::ranges::count(columns, rows_.size()) == std::ssize(rows_)) {
      table_.notes.emplace_back(
          "The columns have other labels than the rows, and are taken to be in the same order.");
      return in_order;
    }
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (columns[row] < rows_.size() && std::ranges::count(columns, columns[row]) == 1) continue;
      refuse(sheet_.origin(rows_[row]), "the row {} has no column of its own; {}",
             quote(row_labels[row]), suggest(row_labels[row], column_labels));
    }
    return columns;
  }

  double read_cell(CellParser& numbers, const Row& row, std::size_t column) const {
    const std::string& cell = row.cells[column];
    const CellParser::Reading reading = numbers.read(cell);
    std::string_view remedy = cell.empty() ? "write 0 for no reaction" : reading.remedy;
    if (cell == "...") remedy = "print the whole matrix, as with numpy.savetxt";
    if (std::abs(reading.number) > Bounds().high) remedy = "scale the matrix down";
    if (remedy.empty()) return reading.number;
    refuse(sheet_.origin(row), "number {} of this row cannot be {}; {}", column + 1,
           Value(cell).brief(), remedy);
  }

  void note_unread_lines() {
    std::vector<std::size_t> lines;
    for (const Row& row : sheet_.above) lines.push_back(row.line);
    for (const Row& row : sheet_.below) lines.push_back(row.line);
    if (lines.empty()) return;
    table_.notes.push_back(fmt::format("Left out, as no part of the matrix: line{} {}.",
                                       lines.size() > 1 ? "s" : "", fmt::join(lines, ", ")));
  }

  Sheet sheet_;
  std::vector<Row>& rows_;
  bool has_column_numbers_ = false;
  std::optional<std::size_t> label_column_;
  MatrixTable table_;
};

}  // namespace

MatrixTable read_matrix_table(Sheet sheet) { return MatrixReader(std::move(sheet)).read(); }

}  // namespace shoal::io
