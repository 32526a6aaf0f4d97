#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/assets.hpp"
#include "core/model/model.hpp"

namespace shoal::core {

/// The largest coordinate or velocity that an agent may start with.
inline constexpr double kLargestMotion = 1e14;

/// What the reader must know of a table's world.
struct AgentLayout {
  int dimensions;
  std::vector<std::string> species;  ///< their names
  std::string_view species_heading = "species";
  bool needs_species = false;  ///< else, with no such column, all are of the first

  /// These refuse, blaming `where`. A name may be in any letter case, if only one species fits.
  void require_species(std::string_view where) const;
  [[nodiscard]] SpeciesId species_named(const std::string& name, std::string_view where) const;
};

struct AgentRow {
  std::uint32_t id;
  SpeciesId species;
  std::array<float, 6> motion;  ///< x, y, z, vx, vy, vz
  std::size_t place;            ///< in its file
};

struct AgentRows {
  /// Lines count from 1 and points from 0, as the programs that show them do.
  enum class Places { kLines, kPoints };

  std::string source;  ///< what messages call the file
  Places places = Places::kLines;
  FileSpace space;
  std::vector<AgentRow> rows;  ///< those of the last frame, in id order

  /// The file and the place.
  [[nodiscard]] std::string origin(const AgentRow& row) const;
  /// Refuses an id that is used twice.
  void sort_by_id();
};

/// Refuses more rows than a take may have agents, or than memory holds.
void require_room_for_rows(std::uint64_t count, std::string_view where);

/// Reads the text of an agent table, as Shoal or a spreadsheet saves it.
AgentRows read_agent_rows(std::string_view text, const std::string& source,
                          const AgentLayout& layout);

}  // namespace shoal::core
