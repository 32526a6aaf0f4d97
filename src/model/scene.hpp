#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/table.hpp"

namespace shoal::core {

/// The version of the scene format that this release writes, and the newest that it reads.
inline constexpr int kSceneVersion = 1;

/// All the tables of a scene that share a heading. One that is not repeated has exactly one.
struct Section {
  std::string_view name;
  bool repeated = false;
  std::vector<Table> tables;

  /// `world` or `species.fish`.
  [[nodiscard]] std::string path_of(const Table& table) const {
    return std::string(name) + (repeated ? "." : "") + table.name();
  }
  [[nodiscard]] std::string heading() const {
    return repeated ? "[[" + std::string(name) + "]]" : "[" + std::string(name) + "]";
  }
};

/// A scene as the user describes it. Each value is valid on its own; `compile` checks the whole.
class Scene {
 public:
  /// `source` is what messages call it, and `folder` is where its relative paths start.
  explicit Scene(std::string source, std::filesystem::path folder = {});

  [[nodiscard]] const std::string& source() const { return source_; }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

  Table& world() { return sections_[0].tables[0]; }
  [[nodiscard]] const Table& world() const { return sections_[0].tables[0]; }
  [[nodiscard]] const Table& time() const { return sections_[1].tables[0]; }
  std::vector<Table>& species() { return sections_[2].tables; }
  [[nodiscard]] const std::vector<Table>& species() const { return sections_[2].tables; }
  std::vector<Table>& behaviors() { return sections_[3].tables; }
  [[nodiscard]] const std::vector<Table>& behaviors() const { return sections_[3].tables; }

  [[nodiscard]] const auto& sections() const { return sections_; }
  /// Refuses an unknown name.
  Section& section(std::string_view name, std::string_view origin);

  /// Adds a table to a repeated section. `type` is its key of that name, if it has one.
  Table& add(Section& section, const Value& type, const std::string& origin);

  /// Gives each repeated table that lacks a name its default, and refuses a name typed twice.
  void name_tables();

  /// Sets the key at a path such as `world.size`, `species.fish.count` or `species.*.drag`.
  void set(std::string_view path, const Value& value, const std::string& origin);

 private:
  std::string source_;
  std::filesystem::path folder_;
  std::array<Section, 4> sections_;
};

/// A line for each key whose value differs, such as "behavior.flock.cohesion: 1 -> 2".
std::vector<std::string> differences(const Scene& before, const Scene& after);

}  // namespace shoal::core
