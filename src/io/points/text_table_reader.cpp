#include "io/points/text_table_reader.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_set>

#include "core/base/error.hpp"
#include "core/base/parameters/value.hpp"
#include "core/base/text.hpp"
#include "io/points/table_header.hpp"

namespace shoal::io {
namespace {

/// A row's frame or time: a number, or else an ISO 8601 date, which sorts as text.
using Instant = std::pair<double, std::string>;

bool is_iso_date(std::string_view cell) {
  return cell.size() >= 10 && cell[4] == '-' && cell[7] == '-' && parse_integer(cell.substr(0, 4));
}

/// Rows of one frame that lack some values, for a warning.
struct Gaps {
  std::size_t count = 0;
  std::size_t first_line = 0;

  void add(std::size_t line) {
    if (count++ == 0) first_line = line;
  }
};

class TextTableReader {
 public:
  TextTableReader(std::string_view text, const std::string& source, const AgentReadOptions& options)
      : text_(text),
        options_(options),
        rows_(TableHeader::find(text, source, options)),
        header_(rows_, options),
        numbers_(rows_.separator()),
        clock_(header_.has(kFrame) ? kFrame : kTime),
        table_{.source = source} {
    options.require_species(rows_.origin());
    for (const std::string& name : options.species) {
      species_by_name_.emplace(name, species_by_name_.size());
    }
  }

  AgentRows read() && {
    if (!header_.has(clock_)) check_row_count(std::ranges::count(text_, '\n'), rows_.origin());
    const TableReader::Cells header_row = rows_.cells();
    for (bool follows_header = true; rows_.next();) {
      if (rows_.cells() == header_row) {  // concatenated files
        follows_header = true;
      } else if (follows_header && is_header_row()) {
        header_.add_row(rows_.cells());
      } else if (!is_comment()) {
        follows_header = false;
        read_row();
      }
    }
    header_.check_units(table_.warnings);
    number_text_ids();
    table_.sort_by_id();
    check_last_frame();
    return std::move(table_);
  }

 private:
  [[nodiscard]] std::string heading(std::size_t field) const {
    const auto given = options_.columns.find(options_.field_name(field));
    return quote(given == options_.columns.end() ? options_.field_name(field) : given->second);
  }

  [[nodiscard]] const std::string& cell_at(std::size_t column) const {
    static const std::string none;
    return column < rows_.cells().size() ? rows_.cells()[column] : none;
  }

  [[nodiscard]] const std::string& cell(std::size_t field) const {
    return cell_at(header_.columns(field)[0]);
  }

  /// A row of names or units has no number, and no digit where the position would be.
  [[nodiscard]] bool is_header_row() const {
    const auto is_word = [&](AgentField axis) {
      return cell(axis).find_first_of("0123456789") == std::string::npos &&
             (cell(axis).empty() || !is_missing_cell(cell(axis)));
    };
    return is_word(kX) && is_word(kY) && std::ranges::none_of(rows_.cells(), is_number_cell);
  }

  [[nodiscard]] bool is_comment() const {
    const std::string& first = rows_.cells()[0];
    if (!first.starts_with('#') && !first.starts_with("//")) return false;
    // Otherwise it may start a name or an id, or be a spreadsheet's error value.
    const bool is_error = first.size() > 1 && first[1] >= 'A' && first[1] <= 'Z' &&
                          first.find(' ') == std::string::npos;
    return !is_error && !(is_number_cell(cell(kX)) && is_number_cell(cell(kY)));
  }

  void require_shape() const {
    const std::size_t width = header_.cells().size();
    if (rows_.cells().size() > width ||
        (rows_.separator() == ' ' && rows_.cells().size() < width)) {
      refuse(rows_.origin(), "this row has {} cells and the header has {}; make them agree",
             rows_.cells().size(), width);
    }
    for (std::size_t field = 0; field < options_.field_count(); ++field) {
      if (field == kTime && clock_ != kTime) continue;
      for (const std::size_t column : header_.columns(field)) {
        if (column >= rows_.width()) {
          refuse(rows_.origin(),
                 "this row has no {}; fill it in or, if the file is cut short, copy it again",
                 heading(field));
        }
        if (cell_at(column) == cell(field)) continue;
        refuse(rows_.origin(), "two columns are named {}, and differ here; remove or rename one",
               heading(field));
      }
    }
  }

  [[nodiscard]] const std::string& filled_cell(std::size_t field) const {
    if (cell(field).empty())
      refuse(rows_.origin(), "this row has no {}; fill it in", heading(field));
    return cell(field);
  }

  double number(std::size_t field) {
    const auto [value, remedy] = numbers_.read(filled_cell(field));
    if (remedy.empty()) return value;
    refuse(rows_.origin(), "{} cannot be {}; {}{}", heading(field), Value(cell(field)).brief(),
           remedy,
           field < kFrame ? ""
                          : fmt::format(", or skip the column with world.agents.columns.{} = \"\"",
                                        options_.field_name(field)));
  }

  double bounded_number(std::size_t field) {
    const double value = number(field);
    const double limit = AgentReadOptions::largest_value(field);
    if (std::abs(value) <= limit) return value;
    refuse(rows_.origin(), "{} cannot be {}; keep it within {:g}", heading(field), cell(field),
           limit);
  }

  /// Trackers leave all coordinates blank, or mark them, where they have lost an animal. One blank
  /// among numbers is a mistake.
  [[nodiscard]] bool has_position() const {
    if (cell(kX).empty() && cell(kY).empty()) return false;
    return std::ranges::none_of(std::array{kX, kY, kZ}, [&](AgentField axis) {
      return header_.has(axis) && !cell(axis).empty() && is_missing_cell(cell(axis));
    });
  }

  Instant read_instant() {
    if (!header_.has(clock_)) return {};
    return is_iso_date(cell(clock_)) ? Instant(0, cell(clock_)) : Instant(number(clock_), "");
  }

  void read_row() {
    require_shape();
    const Instant instant = read_instant();
    if (clock_ == kTime && header_.has(kTime)) count_in_series();
    if (!table_.rows.empty() && instant < last_) return;
    if (!has_position()) {
      lost_[instant].add(rows_.line());
      return;
    }
    if (instant != last_) start_frame(instant);
    if (table_.rows.size() == table_.rows.capacity())
      check_row_count(table_.rows.size(), rows_.origin());
    read_agent();
  }

  void count_in_series() {
    if (header_.has(kId)) ids_at_any_time_.insert(std::hash<std::string>()(cell(kId)));
    ++timed_rows_;
  }

  void start_frame(const Instant& instant) {
    last_ = instant;
    previous_count_ = table_.rows.size();
    table_.rows.clear();
    table_.attributes.clear();
    text_ids_.clear();
    lost_.erase(lost_.begin(), lost_.lower_bound(instant));
    at_rest_ = {};
  }

  SpeciesId read_species() {
    if (!header_.has(kSpecies)) return 0;
    const std::string& name = filled_cell(kSpecies);
    if (const auto found = species_by_name_.find(name); found != species_by_name_.end()) {
      return found->second;
    }
    if (name.find_first_not_of("0123456789.,-") != std::string::npos) {
      return species_by_name_[name] = options_.species_named(name, rows_.origin());
    }
    const double index = number(kSpecies);
    const std::size_t last = options_.species.size() - 1;
    if (index < 0 || index > static_cast<double>(last) || index != std::floor(index)) {
      refuse(rows_.origin(), "{} cannot be {}; use a whole number from 0 to {}", heading(kSpecies),
             name, last);
    }
    return static_cast<SpeciesId>(index);
  }

  /// An id that is not a whole number of 32 bits is text, which `number_text_ids` replaces.
  std::uint32_t read_id(std::uint32_t index) {
    if (!header_.has(kId)) return index;
    const std::string& text = filled_cell(kId);
    const auto [value, problem] = CellParser(rows_.separator()).read(text);
    if (problem.empty() && value >= 0 && value <= UINT32_MAX && value == std::floor(value)) {
      return static_cast<std::uint32_t>(value);
    }
    const auto [entry, is_new] = text_ids_.emplace(text, index);
    if (is_new) return 0;
    refuse(rows_.origin(), "id {} is also on line {}; give each agent its own", Value(text).brief(),
           table_.rows[entry->second].location);
  }

  void read_agent() {
    const auto index = static_cast<std::uint32_t>(table_.rows.size());
    AgentRow agent{.id = read_id(index),
                   .index = index,
                   .location = static_cast<std::uint32_t>(rows_.line()),
                   .species = read_species()};
    bool lacks_velocity = false;
    for (std::size_t field = kX; field <= kVz; ++field) {
      if (!header_.has(field)) continue;
      const bool is_missing = field >= kVx && is_missing_cell(cell(field));
      lacks_velocity = lacks_velocity || is_missing;
      agent.motion[field] = is_missing ? 0 : bounded_number(field);
    }
    if (lacks_velocity) at_rest_.add(rows_.line());
    for (std::size_t field = kAttributes; field < options_.field_count(); ++field) {
      if (!header_.has(field)) continue;
      table_.attributes[options_.attributes[field - kAttributes]].push_back(
          static_cast<float>(bounded_number(field)));
    }
    table_.rows.push_back(agent);
  }

  /// Numbers them in the order of their rows, after any ids that are numbers.
  void number_text_ids() {
    if (text_ids_.empty()) return;
    std::vector<std::uint32_t> indices;
    for (const auto& [text, index] : text_ids_) indices.push_back(index);
    std::ranges::sort(indices);
    const bool has_numbers = indices.size() < table_.rows.size();
    std::uint32_t next = has_numbers ? std::ranges::max(table_.rows, {}, &AgentRow::id).id + 1 : 0;
    for (const std::uint32_t index : indices) table_.rows[index].id = next++;
  }

  void warn(std::size_t line, const std::string& text) {
    table_.warnings.push_back(fmt::format("{}:{}: {}", table_.source, line, text));
  }

  /// Says which agents of the file are not among those that were read.
  void check_last_frame() {
    const std::size_t count = table_.rows.size();
    // Shoal ends each row with a line end, though an editor may drop the last.
    const bool is_unfinished = !text_.ends_with('\n');
    if (is_unfinished && count < previous_count_ && header_.is_shoals()) {
      refuse(rows_.origin(),
             "the file is cut short, with {} of {} in its last frame; copy it again, or delete "
             "that frame's rows",
             count, pluralize(previous_count_, "agent"));
    }
    std::size_t lost = 0;
    for (const auto& [instant, gaps] : lost_) {
      if (instant < last_) continue;
      lost += gaps.count;
      if (lost == gaps.count) {
        warn(gaps.first_line, fmt::format("left out {} with no position, from this line on",
                                          pluralize(gaps.count, "row")));
      }
    }
    if (at_rest_.count > 0) {
      warn(at_rest_.first_line,
           fmt::format("a missing velocity is read as 0 in {}, from this line on",
                       pluralize(at_rest_.count, "row")));
    }
    // Rows that each have a time of their own are no frames.
    const std::size_t expected = std::max({previous_count_, ids_at_any_time_.size(),
                                           count == 1 && !header_.has(kId) ? timed_rows_ : 0});
    if (count + lost < expected && !(header_.is_shoals() && options_.has_deaths)) {
      warn(rows_.line(),
           fmt::format("the last {} has only {}, and the rest are left out; check that the file is "
                       "whole or, to read every row, set world.agents.columns.{} = \"\"",
                       options_.field_name(clock_), pluralize(count, "agent"),
                       options_.field_name(clock_)));
    } else if (is_unfinished && count > 0 && header_.is_shoals()) {
      warn(rows_.line(), "this row has no line end, so its last number may be cut short; check it");
    }
  }

  std::string_view text_;
  const AgentReadOptions& options_;
  TableReader rows_;
  TableHeader header_;
  CellParser numbers_;
  AgentField clock_;  ///< the field that tells frames apart, if the table has it
  std::map<std::string, SpeciesId> species_by_name_;

  AgentRows table_;  ///< the rows at `last_`
  Instant last_;
  std::map<std::string, std::uint32_t> text_ids_;  ///< with the index of each one's row
  std::map<Instant, Gaps> lost_;                   ///< rows with no position, from `last_` on
  Gaps at_rest_;                                   ///< rows with no velocity
  std::size_t previous_count_ = 0;                 ///< of agents, in the frame before `last_`
  /// These two are counted in a table that has times and no frames.
  std::unordered_set<std::size_t> ids_at_any_time_;
  std::size_t timed_rows_ = 0;
};

}  // namespace

AgentRows read_text_table(std::string_view text, const std::string& source,
                          const AgentReadOptions& options) {
  return TextTableReader(text, source, options).read();
}

}  // namespace shoal::io
