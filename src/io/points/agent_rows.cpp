#include "io/points/agent_rows.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/text.hpp"

namespace shoal::io {
namespace {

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

  if (!is_utf8(name)) refuse(where, "{}", kSaveAsUtf8);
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

}  // namespace shoal::io
