#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/parameters/table.hpp"
#include "core/base/system.hpp"

namespace shoal::core {

/// The version of the scene format that this release writes, and the newest that it reads.
inline constexpr int kSceneVersion = 1;

/// All the tables of a scene that share a heading. A section that is not repeated has exactly one.
struct Section {
  std::string_view name;
  bool repeated = false;
  std::vector<Table> tables;
  /// The key that selects each table's schema, if they differ: `type` or `shape`.
  std::string_view kind_key;
  const Schema* schema = nullptr;  ///< for a repeated section with no `kind_key`

  /// `world` or `species.fish`.
  [[nodiscard]] std::string path_of(const Table& table) const {
    return std::string(name) + (repeated ? "." : "") + table.name();
  }
  [[nodiscard]] std::string heading() const;
};

/// An editable scene description. Each value is valid on its own; `compile` validates the whole.
class Scene {
 public:
  /// `source` names the scene in messages, and `folder` is the base of its relative paths.
  explicit Scene(std::string source, std::filesystem::path folder = {});

  [[nodiscard]] const std::string& source() const { return source_; }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// The TOML that it was parsed from, whose comments and layout a save keeps.
  [[nodiscard]] std::string_view text() const { return text_ ? *text_ : std::string_view(); }
  void set_text(std::string_view text) { text_ = std::make_shared<const std::string>(text); }
  /// Keeps relative paths valid if the working directory changes.
  void make_folder_absolute() { folder_ = absolute_path(folder_); }

  Table& world() { return sections_[0].tables[0]; }
  [[nodiscard]] const Table& world() const { return sections_[0].tables[0]; }
  [[nodiscard]] const Table& time() const { return sections_[1].tables[0]; }
  std::vector<Table>& species() { return sections_[2].tables; }
  [[nodiscard]] const std::vector<Table>& species() const { return sections_[2].tables; }
  [[nodiscard]] const std::vector<Table>& attributes() const { return sections_[3].tables; }
  std::vector<Table>& behaviors() { return sections_[4].tables; }
  [[nodiscard]] const std::vector<Table>& behaviors() const { return sections_[4].tables; }
  std::vector<Table>& obstacles() { return sections_[5].tables; }
  [[nodiscard]] const std::vector<Table>& obstacles() const { return sections_[5].tables; }
  std::vector<Table>& targets() { return sections_[6].tables; }
  [[nodiscard]] const std::vector<Table>& targets() const { return sections_[6].tables; }
  std::vector<Table>& emitters() { return sections_[7].tables; }
  [[nodiscard]] const std::vector<Table>& emitters() const { return sections_[7].tables; }
  [[nodiscard]] const std::vector<Table>& surfaces() const { return sections_[8].tables; }
  [[nodiscard]] const Table& camera() const { return sections_[9].tables[0]; }
  [[nodiscard]] const Table& look() const { return sections_[10].tables[0]; }
  [[nodiscard]] const Table& measure() const { return sections_[11].tables[0]; }

  [[nodiscard]] const auto& sections() const { return sections_; }
  /// Throws InputError for an unknown name.
  Section& section(std::string_view name, std::string_view origin);

  /// Adds a table to a repeated section. `kind` is the value of its `kind_key`, if given.
  Table& add(Section& section, const std::optional<Value>& kind, const std::string& origin);

  /// Adds a complete, named table to its repeated section. Throws InputError for a duplicate name.
  Table& append(Table table, std::string_view origin);

  /// Names each unnamed repeated table. Throws InputError for a duplicate name.
  void assign_default_names();

  /// Sets the key at a path such as `world.size`, `species.fish.count` or `species.*.drag`.
  void set(std::string_view path, const Value& value, const std::string& origin);

  /// The value at a path, or else its default. Null if the default is computed.
  const Value* get(std::string_view path, const std::string& origin);

  /// Removes a repeated table. Throws InputError for an unknown name.
  void remove(std::string_view section_name, std::string_view name, std::string_view origin);

  /// The index of a table in a repeated section. Throws InputError for an unknown name.
  std::size_t find(std::string_view section_name, std::string_view name, std::string_view origin);

  /// Replaces each file path in the scene with `rename(path)`.
  void remap_files(const std::function<std::string(const std::filesystem::path&)>& rename);

 private:
  /// Consumes the section and the table's name, which may be `*`, from the front of a key's path.
  std::pair<Section&, std::string> consume_table(std::string_view& path, const std::string& origin);

  std::string source_;
  std::filesystem::path folder_;
  std::shared_ptr<const std::string> text_;
  std::array<Section, 12> sections_;
};

std::vector<std::string> names_of(const std::vector<Table>& tables);

/// A line for each key whose value differs, such as "behavior.flock.cohesion: 1 -> 2".
std::vector<std::string> differences(const Scene& before, const Scene& after);

}  // namespace shoal::core
