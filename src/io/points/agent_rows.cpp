#include "io/points/agent_rows.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/parameters/value.hpp"
#include "core/base/text.hpp"
#include "io/stream/csv.hpp"

namespace shoal::io {
namespace {

constexpr int kMaxTitleRows = 50;

enum ColumnId : std::size_t { kFrame, kId, kSpecies, kX, kY, kZ, kVx, kVy, kVz };
constexpr std::array<std::string_view, 9> kHeadings = {"frame", "id", "species", "x", "y",
                                                       "z",     "vx", "vy",      "vz"};

bool has_heading(const CsvReader& rows, ColumnId field) {
  return std::ranges::any_of(
      rows.cells(), [&](const std::string& cell) { return lower_case(cell) == kHeadings[field]; });
}

/// Returns a reader positioned at the header row, using the first separator that yields one.
CsvReader find_header(std::string_view text, const std::string& source) {
  for (const char separator : {',', ';', '\t', '|'}) {
    CsvReader rows(text, separator, source);
    for (int row = 0; row < kMaxTitleRows && rows.next(); ++row) {
      if (has_heading(rows, kX) && has_heading(rows, kY)) return rows;
    }
  }
  refuse(source + ":1", "no row names the columns x and y; start with a header such as x,y,z");
}

class TableReader {
 public:
  TableReader(CsvReader header, const AgentReadOptions& options)
      : rows_(std::move(header)), options_(options), numbers_(rows_.separator()) {
    header_ = rows_.cells();
    for (std::size_t field = 0; field < kHeadings.size(); ++field) {
      for (std::size_t column = 0; column < header_.size(); ++column) {
        if (lower_case(header_[column]) != heading(field)) continue;
        if (has(field)) {
          refuse(rows_.origin(), "two columns are named {}; remove one", quote(heading(field)));
        }
        columns_[field] = column;
      }
    }
    if (options.dimensions == 3 && !has(kZ)) {
      refuse(rows_.origin(), "there is no column z; add it, or set world.dimensions = 2");
    }
    if (options.needs_species && !has(kSpecies)) {
      refuse(rows_.origin(), "there is no column {}; add it", quote(heading(kSpecies)));
    }
    options.require_species(rows_.origin());
    for (const std::string& name : options.species) {
      species_by_name_.emplace(name, species_by_name_.size());
    }
  }

  /// Reads the last frame's agents. With no frame column, `lines` gives the expected count.
  std::vector<AgentRow> read(std::size_t lines) {
    if (!has(kFrame)) check_row_count(lines, rows_.origin());
    std::vector<AgentRow> agents;
    double last_frame = -HUGE_VAL;
    while (rows_.next()) {
      if (rows_.has_unclosed_quote()) refuse(rows_.origin(), "a quote is never closed; close it");
      if (rows_.cells() == header_) continue;  // concatenated files
      if (rows_.cells().size() > header_.size()) {
        refuse(rows_.origin(), "this row has {} cells and the header has {}; make them agree",
               rows_.cells().size(), header_.size());
      }
      const double frame = has(kFrame) ? number(kFrame) : 0;
      if (frame < last_frame) continue;
      if (frame > std::exchange(last_frame, frame)) agents.clear();
      if (agents.size() == agents.capacity()) {
        check_row_count(agents.size(), rows_.origin());
      }
      agents.push_back(read_agent(agents.size()));
    }
    return agents;
  }

 private:
  static constexpr std::size_t kAbsent = SIZE_MAX;

  [[nodiscard]] std::string_view heading(std::size_t field) const {
    return field == kSpecies ? options_.species_heading : kHeadings[field];
  }

  [[nodiscard]] bool has(std::size_t field) const { return columns_[field] != kAbsent; }

  [[nodiscard]] const std::string& cell(std::size_t field) const {
    if (columns_[field] >= rows_.cells().size() || rows_.cells()[columns_[field]].empty()) {
      refuse(rows_.origin(), "this row has no {}; fill it in", quote(heading(field)));
    }
    return rows_.cells()[columns_[field]];
  }

  double number(std::size_t field) {
    const auto [value, remedy] = numbers_.read(cell(field));
    if (remedy.empty()) return value;
    refuse(rows_.origin(), "{} cannot be {}; {}", quote(heading(field)), Value(cell(field)).brief(),
           remedy);
  }

  std::uint32_t read_integer(ColumnId field, double max_value) {
    const double value = number(field);
    if (value < 0 || value > max_value || value != std::floor(value)) {
      refuse(rows_.origin(), "{} cannot be {}; use a whole number from 0 to {:.0f}",
             quote(heading(field)), cell(field), max_value);
    }
    return static_cast<std::uint32_t>(value);
  }

  SpeciesId read_species() {
    if (!has(kSpecies)) return 0;
    const std::string& name = cell(kSpecies);
    if (const auto found = species_by_name_.find(name); found != species_by_name_.end()) {
      return found->second;
    }
    if (name.find_first_not_of("0123456789.,-") != std::string::npos) {
      return species_by_name_[name] = options_.species_named(name, rows_.origin());
    }
    return static_cast<SpeciesId>(
        read_integer(kSpecies, static_cast<double>(options_.species.size() - 1)));
  }

  AgentRow read_agent(std::size_t row) {
    AgentRow agent{.id = has(kId) ? read_integer(kId, UINT32_MAX) : static_cast<std::uint32_t>(row),
                   .species = read_species(),
                   .location = rows_.line()};
    for (std::size_t field = kX; field <= kVz; ++field) {
      if (!has(field) || (options_.dimensions == 2 && (field == kZ || field == kVz))) continue;
      const double value = number(field);
      if (std::abs(value) > kMaxCoordinate) {
        refuse(rows_.origin(), "{} cannot be {}; keep it within {:g}", quote(heading(field)),
               cell(field), kMaxCoordinate);
      }
      agent.motion[field - kX] = static_cast<float>(value);
    }
    return agent;
  }

  CsvReader rows_;
  const AgentReadOptions& options_;
  CsvNumberParser numbers_;
  std::vector<std::string> header_;
  std::vector<std::size_t> columns_ = std::vector(kHeadings.size(), kAbsent);
  std::map<std::string, SpeciesId> species_by_name_;
};

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

}  // namespace

void AgentReadOptions::require_species(std::string_view where) const {
  if (!species.empty()) return;
  refuse(where, "the scene has no species for these agents; add a [[species]]");
}

SpeciesId AgentReadOptions::species_named(const std::string& name, std::string_view where) const {
  auto found = std::ranges::find(species, name);
  if (found == species.end() && std::ranges::count(species, lower_case(name), lower_case) == 1) {
    found = std::ranges::find(species, lower_case(name), lower_case);
  }
  if (found != species.end()) return static_cast<SpeciesId>(found - species.begin());

  const std::string remedy = suggest(name, species);
  refuse(where, "the scene has no species {}; {}{}", quote(name), remedy,
         is_ascii(name) || is_ascii(remedy)
             ? ""
             : " (letters that look the same can be encoded differently, so copy the scene's)");
}

std::string AgentRows::origin(const AgentRow& row) const {
  return location_kind == LocationKind::kLines ? fmt::format("{}:{}", source, row.location)
                                               : fmt::format("{}, point {}", source, row.location);
}

void AgentRows::sort_by_id() {
  std::ranges::sort(rows, {}, [](const AgentRow& row) { return std::pair(row.id, row.location); });
  const auto duplicate = std::ranges::adjacent_find(rows, {}, &AgentRow::id);
  if (duplicate == rows.end()) return;
  refuse(origin(duplicate[1]), "id {} is also on {} {}; give each agent its own", duplicate->id,
         location_kind == LocationKind::kLines ? "line" : "point", duplicate->location);
}

void check_row_count(std::uint64_t count, std::string_view where) {
  if (count > kMaxAgents) {
    refuse(where, "has more than {} agents; use fewer", format_count(kMaxAgents));
  }
  // While reallocating, a vector holds both its old storage and twice that.
  require_memory(3.0 * sizeof(AgentRow) * static_cast<double>(count), where,
                 "reading " + pluralize(count, "agent"), "use fewer");
}

AgentRows read_agent_rows(std::string_view text, const std::string& source,
                          const AgentReadOptions& options) {
  TableReader reader(find_header(text, source), options);
  AgentRows table{.source = source, .rows = reader.read(std::ranges::count(text, '\n'))};
  table.sort_by_id();
  return table;
}

}  // namespace shoal::io
