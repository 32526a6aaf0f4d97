#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/asset_cache.hpp"
#include "core/model/model.hpp"
#include "layers.hpp"

namespace shoal::io {

/// The largest coordinate or velocity that an agent may start with.
inline constexpr double kMaxCoordinate = 1e14;

/// What a reader of agent files needs to know about the scene.
struct AgentReadOptions {
  int dimensions;
  std::vector<std::string> species;  ///< their names
  std::string_view species_heading = "species";
  bool needs_species = false;  ///< if false, a missing column means species 0

  /// These throw InputError located at `where`. Names match case-insensitively if unambiguous.
  void require_species(std::string_view where) const;
  [[nodiscard]] SpeciesId species_named(const std::string& name, std::string_view where) const;
};

/// One agent as read from a file.
struct AgentRow {
  std::uint32_t id;
  SpeciesId species;
  std::array<float, 6> motion;  ///< x, y, z, vx, vy, vz
  std::size_t location;         ///< line or point number in the file
};

/// The agents read from a file of any format, before unit and axis conversion.
struct AgentRows {
  /// Lines count from 1 and points from 0, as in the programs that display them.
  enum class LocationKind { kLines, kPoints };

  std::string source;  ///< the file's name in messages
  LocationKind location_kind = LocationKind::kLines;
  FileSpace space;
  std::vector<AgentRow> rows;  ///< those of the last frame, in id order

  /// The file and the row's location, for messages.
  [[nodiscard]] std::string origin(const AgentRow& row) const;
  /// Throws InputError for a duplicate id.
  void sort_by_id();
};

/// Throws InputError if `count` exceeds the agent limit or the available memory.
void check_row_count(std::uint64_t count, std::string_view where);

/// Reads the text of an agent table, as Shoal or a spreadsheet saves it.
AgentRows read_agent_rows(std::string_view text, const std::string& source,
                          const AgentReadOptions& options);

}  // namespace shoal::io
