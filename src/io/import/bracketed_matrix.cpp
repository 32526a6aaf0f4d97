#include "io/import/bracketed_matrix.hpp"

#include <algorithm>
#include <cctype>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/base/tokenize.hpp"
#include "io/stream/table_reader.hpp"

namespace shoal::io {
namespace {

constexpr std::string_view kOpeningBrackets = "[{(";
constexpr std::string_view kAllBrackets = "[{()}]";
constexpr std::size_t kNowhere = std::string_view::npos;

/// Rows of numbers that follow each other in brackets.
struct BracketedRows {
  std::string name;  ///< the last word before them, in lower case
  std::vector<Sheet::Row> rows;
  bool is_enclosed = false;  ///< in outer brackets, or else one row on each line
  bool is_cut = false;       ///< a further row begins, and is not one of numbers
};

class BracketScanner {
 public:
  BracketScanner(std::string_view text, const std::string& source) : text_(text), source_(source) {}

  /// The next run of rows. Empty at the end of the text.
  std::optional<BracketedRows> next() {
    for (; (at_ = text_.find_first_of(kOpeningBrackets, at_)) != kNowhere; ++at_) {
      const std::size_t start = at_;
      if (!row_at(start)) continue;
      BracketedRows found{.name = word_before(start), .is_enclosed = is_enclosed(start)};
      const std::string_view first = *row_at(start);
      for (std::optional<std::string_view> row = first; row; row = row_at(at_)) {
        add_row(*row, found.rows);
        at_ = skip_gap(at_ + row->size() + 2);
      }
      found.is_cut = at_ < text_.size() && text_[at_] == text_[start];
      if (found.rows.size() == 1 && !found.is_cut) split_into_rows(first, found);
      return found;
    }
    return std::nullopt;
  }

 private:
  /// What is between the bracket at `start` and the next, if that closes it and it is mostly
  /// numbers.
  [[nodiscard]] std::optional<std::string_view> row_at(std::size_t start) const {
    if (start >= text_.size() || kOpeningBrackets.find(text_[start]) == kNowhere) return {};
    const std::size_t end = text_.find_first_of(kAllBrackets, start + 1);
    if (end == kNowhere || kOpeningBrackets.find(text_[end]) != kNowhere) return {};
    const std::string_view inside = text_.substr(start + 1, end - start - 1);
    const std::vector<std::string> cells = cells_of(inside);
    const auto numbers = std::ranges::count_if(cells, is_number_cell);
    return numbers > 0 && 2 * numbers >= std::ssize(cells) ? std::optional(inside) : std::nullopt;
  }

  /// It stops one past the limit, which `add_sheet_row` then refuses.
  static std::vector<std::string> cells_of(std::string_view row) {
    constexpr std::string_view kGaps = " \t\n,;";
    std::vector<std::string> cells;
    while (cells.size() <= kMaxSheetSide) {
      const std::size_t start = row.find_first_not_of(kGaps);
      if (start == kNowhere) break;
      row.remove_prefix(start);
      row.remove_prefix(cells.emplace_back(row.substr(0, row.find_first_of(kGaps))).size());
    }
    return cells;
  }

  void add_row(std::string_view row, std::vector<Sheet::Row>& rows) {
    line_ += std::count(text_.data() + counted_, row.data(), '\n');
    counted_ = row.data() - text_.data();
    Sheet::Row cells{cells_of(row), line_};
    if (!cells.cells.empty()) add_sheet_row(std::move(cells), source_, rows);
  }

  /// In a single pair of brackets, semicolons or line ends part the rows.
  void split_into_rows(std::string_view all, BracketedRows& found) {
    found.rows.clear();
    found.is_enclosed = true;
    while (!all.empty()) {
      const std::string_view row = all.substr(0, all.find_first_of(";\n"));
      add_row(row, found.rows);
      all.remove_prefix(std::min(row.size() + 1, all.size()));
    }
  }

  /// Skips commas, white space and comments.
  [[nodiscard]] std::size_t skip_gap(std::size_t at) const {
    while ((at = text_.find_first_not_of(" \t\n,", at)) != kNowhere) {
      if (text_[at] != '#' && text_.substr(at, 2) != "//") break;
      at = text_.find('\n', at);
    }
    return at;
  }

  [[nodiscard]] bool is_enclosed(std::size_t start) const {
    const std::size_t before = text_.substr(0, start).find_last_not_of(" \t");
    return before == kNowhere || text_[before] == '\n' ||
           kOpeningBrackets.find(text_[before]) != kNowhere;
  }

  [[nodiscard]] std::string word_before(std::size_t start) const {
    constexpr std::size_t kMaxDistance = 200;
    const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0; };
    const std::string_view before =
        text_.substr(0, start).substr(start - std::min(start, kMaxDistance));
    const auto last = std::find_if(before.rbegin(), before.rend(), is_letter);
    return lower_case({std::find_if_not(last, before.rend(), is_letter).base(), last.base()});
  }

  std::string_view text_;
  const std::string& source_;
  std::size_t at_ = 0;
  std::size_t line_ = 1;  ///< of the offset `counted_`
  std::size_t counted_ = 0;
};

}  // namespace

std::optional<Sheet> read_bracketed_matrix(std::string_view text, const std::string& source) {
  const auto is_named = [](const BracketedRows& rows) {
    return rows.name == "matrix" || rows.name == "forces";
  };
  std::optional<BracketedRows> chosen;
  std::optional<std::size_t> rival_line;
  std::size_t count = 0;
  BracketScanner scanner(text, source);
  while (std::optional<BracketedRows> found = scanner.next()) {
    if (!found->is_enclosed || found->rows.size() + (found->is_cut ? 1 : 0) < 2) continue;
    ++count;
    if (!chosen || (is_named(*found) && !is_named(*chosen))) {
      chosen = std::move(found);
      rival_line.reset();
    } else if (is_named(*found) == is_named(*chosen) && !rival_line) {
      rival_line = found->rows[0].line;
    }
  }
  if (!chosen) return std::nullopt;

  Sheet sheet{.source = source, .separator = ',', .block = std::move(chosen->rows)};
  if (rival_line) {
    refuse(fmt::format("{}:{}", source, *rival_line),
           "this is a second matrix, after that on line {}; keep only the one to import",
           sheet.block[0].line);
  }
  if (chosen->is_cut) {
    refuse(sheet.origin(sheet.block.back()),
           "the row after this one is cut short, or is not numbers; copy the whole matrix");
  }
  if (count > 1) {
    sheet.notes.push_back(fmt::format("Left out: all matrices but {}.", quote(chosen->name)));
  }
  return sheet;
}

}  // namespace shoal::io
