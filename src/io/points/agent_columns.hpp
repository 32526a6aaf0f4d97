#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "layers.hpp"

/// Matches the headings of a table, or the properties of a PLY, to what an agent needs.
namespace shoal::io {

/// The values that any scene reads. Its attributes, such as "qx" or "age", are numbered after them.
enum AgentField : std::size_t {
  kX,
  kY,
  kZ,
  kVx,
  kVy,
  kVz,
  kId,
  kSpecies,
  kFrame,
  kTime,
  kAttributes
};
inline constexpr std::array<std::string_view, kAttributes> kAgentFieldNames = {
    "x", "y", "z", "vx", "vy", "vz", "id", "species", "frame", "time"};

/// By field, the user's name for its column. An empty name means that none is read.
using ColumnNames = std::map<std::string, std::string, std::less<>>;

/// A heading such as "Position X (cm)".
struct Heading {
  explicit Heading(std::string_view cell);

  std::string text;  ///< as written, but in lower case
  std::string name;  ///< "positionx"
  std::string unit;  ///< "cm", or empty
};

/// The columns that fit a field best: by the user's name for it, else by its own, else by one of
/// the names that trackers give it. There is more than one if they fit equally well.
std::vector<std::size_t> find_columns(std::span<const Heading> headings, std::string_view field,
                                      const ColumnNames& names);

/// Throws InputError, located at `where`, if the user has named a column that is not there.
void require_named_columns(std::span<const Heading> headings, const ColumnNames& names,
                           std::string_view where);

}  // namespace shoal::io
