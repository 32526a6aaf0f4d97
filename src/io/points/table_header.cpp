#include "io/points/table_header.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace shoal::io {
namespace {

std::vector<Heading> headings_of(const TableReader::Cells& cells) {
  return {cells.begin(), cells.end()};
}

std::string quote_unit(const std::string& unit) {
  return quote(is_utf8(unit) ? unit : percent_encode(unit));
}

}  // namespace

TableReader TableHeader::find(std::string_view text, const std::string& source,
                              const AgentReadOptions& options) {
  const auto find_row = [&](const ColumnNames& names, int needed) {
    return TableReader::at_header(text, source, [&](const TableReader::Cells& cells) {
      const std::vector<Heading> headings = headings_of(cells);
      return (find_columns(headings, "x", names).empty() ? 0 : 1) +
                 (find_columns(headings, "y", names).empty() ? 0 : 1) >=
             needed;
    });
  };
  std::optional<TableReader> rows = find_row(options.columns, 2);
  // If one of the user's two names is mistyped, the constructor can say which.
  if (!rows && (options.columns.contains("x") || options.columns.contains("y")))
    rows = find_row(options.columns, 1);
  if (rows) return std::move(*rows);
  refuse(source + ":1",
         "no row names the columns x and y; start with a header such as x,y,z, or give their "
         "names as world.agents.columns = {{ x = \"...\", y = \"...\" }}");
}

TableHeader::TableHeader(const TableReader& rows, const AgentReadOptions& options)
    : options_(options), origin_(rows.origin()), cells_(rows.cells()) {
  // Between spaces, a comment sign or a unit is a cell of its own, with no column under it.
  if (rows.separator() == ' ') {
    if (Heading(cells_[0]).name.empty()) cells_.erase(cells_.begin());
    for (std::size_t k = cells_.size(); k-- > 1;) {
      if (!cells_[k].starts_with('(') && !cells_[k].starts_with('[')) continue;
      cells_[k - 1] += cells_[k];
      cells_.erase(cells_.begin() + static_cast<std::ptrdiff_t>(k));
    }
  }
  headings_ = headings_of(cells_);
  require_named_columns(headings_, options.columns, origin_);
  for (std::size_t field = 0; field < options.field_count(); ++field) {
    columns_.push_back(find_columns(headings_, options.field_name(field), options.columns));
  }
  // A column with the very name of an attribute, such as "t", is not also read as the time.
  for (std::size_t field = 0; field < kAttributes; ++field) {
    if (options.columns.contains(options.field_name(field))) continue;
    std::erase_if(columns_[field], [&](std::size_t k) {
      return std::ranges::count(options.attributes, headings_[k].text, lower_case) > 0;
    });
  }
  if (options.dimensions == 2) columns_[kZ] = columns_[kVz] = {};
  for (int axis = 0; axis < options.dimensions; ++axis) {
    if (has(axis) || (axis == kZ && options.reads_positions_only)) continue;
    refuse(origin_, "there is no column {}; add it, {}or name it in world.agents.columns",
           options.field_name(axis), axis == 2 ? "set world.dimensions = 2, " : "");
  }
}

bool TableHeader::is_shoals() const {
  constexpr std::array kStart = {"frame", "time", "id", "species", "x", "y", "z", "vx", "vy", "vz"};
  return cells_.size() >= kStart.size() && std::equal(kStart.begin(), kStart.end(), cells_.begin());
}

void TableHeader::add_row(const TableReader::Cells& cells) {
  for (std::size_t k = 0; k < std::min(cells.size(), headings_.size()); ++k) {
    // This finds "cm" and "(cm)" alike.
    if (headings_[k].unit.empty()) headings_[k].unit = Heading(' ' + cells[k]).unit;
  }
}

std::string TableHeader::unit_of(std::size_t field) const {
  const std::string unit = has(field) ? headings_[columns_[field][0]].unit : "";
  return unit.starts_with("meter") || unit.starts_with("metre")
             ? "m" + unit.substr(std::min(unit.find('/'), unit.size()))
             : unit;
}

void TableHeader::check_units(std::vector<std::string>& warnings) const {
  std::string length;
  for (const AgentField axis : {kX, kY, kZ}) {
    const std::string unit = unit_of(axis);
    if (length.empty()) length = unit;
    if (unit.empty() || unit == length) continue;
    refuse(origin_, "the positions are in both {} and {}; give them one unit", quote_unit(length),
           quote_unit(unit));
  }
  if (!length.empty() && length != "m" && !options_.has_unit) {
    warnings.push_back(
        fmt::format("{}: the positions are in {}, and are read as meters; to scale them, set "
                    "world.agents.units",
                    origin_, quote_unit(length)));
  }
  const std::string speed = (length.empty() ? "m" : length) + "/s";
  for (const AgentField axis : {kVx, kVy, kVz}) {
    const std::string unit = unit_of(axis);
    if (unit.empty() || unit.starts_with(speed)) continue;
    warnings.push_back(fmt::format("{}: the velocities are in {}, and are read as {}; convert them",
                                   origin_, quote_unit(unit), quote_unit(speed)));
    return;
  }
}

}  // namespace shoal::io
