#pragma once

#include <array>
#include <cfloat>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/asset_cache.hpp"
#include "core/model/model.hpp"
#include "io/points/agent_columns.hpp"

namespace shoal::io {

/// The largest coordinate or velocity that an agent may start with.
inline constexpr double kMaxCoordinate = 1e14;

/// What a reader of agent files needs to know about the scene.
struct AgentReadOptions {
  int dimensions;
  std::vector<std::string> species;  ///< their names
  ColumnNames columns;
  std::vector<std::string> attributes;  ///< the further values that it can use, such as "phase"
  bool has_unit = false;                ///< whether it gives the file's unit
  bool has_deaths = false;              ///< so that a frame of its own runs may have fewer agents

  bool reads_positions_only = false;  ///< z may then be missing, and any species will do

  /// The name of an `AgentField`, or of an attribute.
  [[nodiscard]] std::string_view field_name(std::size_t field) const {
    return field < kAttributes ? kAgentFieldNames[field] : attributes[field - kAttributes];
  }
  [[nodiscard]] static double largest_value(std::size_t field) {
    return field < kAttributes ? kMaxCoordinate : FLT_MAX;
  }
  [[nodiscard]] std::size_t field_count() const { return kAttributes + attributes.size(); }

  /// These throw InputError located at `where`. Names match case-insensitively if unambiguous.
  void require_species(std::string_view where) const;
  [[nodiscard]] SpeciesId species_named(const std::string& name, std::string_view where) const;
};

/// One agent as read from a file.
struct AgentRow {
  std::array<double, 6> motion;  ///< x, y, z, vx, vy, vz
  std::uint32_t id;
  std::uint32_t index;     ///< among the rows, in the file's order
  std::uint32_t location;  ///< line or point number in the file
  SpeciesId species;
};

/// The agents read from a file of any format, before unit and axis conversion.
struct AgentRows {
  /// Lines count from 1 and points from 0, as in the programs that display them.
  enum class LocationKind { kLines, kPoints };

  std::string source;  ///< the file's name in messages
  LocationKind location_kind = LocationKind::kLines;
  FileSpace space;
  std::vector<AgentRow> rows;  ///< those of the last frame, in id order
  /// By name, those of the options' attributes that the file has, each by `AgentRow::index`.
  std::map<std::string, std::vector<float>, std::less<>> attributes;
  /// The sides of the file's box, if it has one. Its positions are then relative to the center.
  std::optional<Vec3d> box;
  std::vector<Vec3d> images;  ///< by `AgentRow::index`, if it has them
  std::vector<std::string> warnings;

  /// The file and the row's location, for messages.
  [[nodiscard]] std::string origin(const AgentRow& row) const;
  /// Throws InputError for a duplicate id.
  void sort_by_id();
};

/// Throws InputError if `count` exceeds the agent limit or the available memory.
void check_row_count(std::uint64_t count, std::string_view where);

}  // namespace shoal::io
