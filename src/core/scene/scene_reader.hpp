#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/scene/scene.hpp"

namespace shoal::core {

/// `source` names the text in messages, and `folder` is the base of its relative paths.
Scene parse_scene(std::string_view toml, const std::string& source,
                  const std::filesystem::path& folder = {});

/// Where one table of a scene, and each key that is written for it, stands in the scene's text.
struct TableLines {
  const Section* section;
  std::size_t index;
  std::size_t line;
  std::vector<std::pair<std::size_t, Key>> keys;  ///< by line
};

/// In the order of the text. The scene must be as `parse_scene` returned it.
std::vector<TableLines> locate_tables(const Scene& scene);

/// Adds a table to a repeated section. `toml` is its body, and `kind` is its type or shape if the
/// body gives none.
void add_from_text(Scene& scene, std::string_view section, const std::optional<std::string>& name,
                   const std::optional<Value>& kind, std::string_view toml,
                   const std::string& source);

/// Sets the keys of a standalone table, from TOML with no headings.
void read_keys(Table& table, std::string_view toml, const std::string& source);

/// Parses user input: a TOML value, or else an unquoted string. Error messages cite `key`.
Value value_from_text(std::string_view text, std::string_view key, const std::string& origin);
/// Sets the key at `path` from such input, or several keys from an inline table.
void set_from_text(Scene& scene, std::string_view path, std::string_view text,
                   const std::string& origin);

}  // namespace shoal::core
