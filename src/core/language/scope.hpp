#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/base/math/scalar.hpp"

namespace shoal::core::language {

/// What a behavior's code may know of its scene.
struct Scope {
  struct Attribute {
    std::string name;
    std::optional<double> period;
  };

  /// One species, or all the kinds of a table.
  struct SpeciesName {
    std::string name;
    int first = 0;
    int count = 1;
  };

  struct Parameter {
    enum class Shape { kNumber, kVector, kBySpecies, kMatrix };

    std::string name;
    Shape shape = Shape::kNumber;
    bool covers_neighbors = true;  ///< whether `kBySpecies` has a number for each of their species
  };

  int dimensions = 3;
  Vec3d origin;
  int species_count = 0;
  std::vector<SpeciesName> species;
  std::vector<Attribute> attributes;
  std::vector<Parameter> parameters;
  std::vector<std::string> targets;
  bool acts_on_all = true;
  bool fades = false;
  bool is_staggered = false;     ///< each agent then has a fade of its own
  bool has_states = false;       ///< without them, the names of states are free for other uses
  bool is_heading_rule = false;  ///< a built-in one

  /// What the name means in code already, such as "an attribute". Empty if it is free. The name of
  /// a species is free, as that can be written in quotes.
  [[nodiscard]] std::string_view meaning_of(std::string_view name) const;
  /// A free name that is like this one.
  [[nodiscard]] std::string free_name(const std::string& taken) const;
  /// All that an expression may read, besides locals.
  [[nodiscard]] std::vector<std::string> readable_names() const;
};

/// By the values of the `state` column.
inline constexpr std::array<std::string_view, 4> kStateNames = {"free", "landing", "perched",
                                                                "walking"};

/// The names that may follow `other.`, besides attributes.
const std::vector<std::string>& agent_names();

}  // namespace shoal::core::language
