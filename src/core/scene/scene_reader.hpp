#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/scene/scene.hpp"

namespace shoal::core {

/// `source` is what messages call the text, and `folder` is where its relative paths start.
Scene parse_scene(std::string_view toml, const std::string& source,
                  const std::filesystem::path& folder = {});

/// Adds a table to a repeated section. `toml` is the lines below its heading, and `kind` is its
/// type or shape if they give none.
void add_from_text(Scene& scene, std::string_view section, const std::optional<std::string>& name,
                   const std::optional<Value>& kind, std::string_view toml,
                   const std::string& source);

/// Sets keys of a table that is no part of a scene, from TOML with no headings.
void read_keys(Table& table, std::string_view toml, const std::string& source);

/// From text as typed: a TOML value, or else a word with no quotes. Messages blame `key`.
Value value_from_text(std::string_view text, std::string_view key, const std::string& origin);
/// Sets the key at `path` from such text, or several keys from a table.
void set_from_text(Scene& scene, std::string_view path, std::string_view text,
                   const std::string& origin);

}  // namespace shoal::core
