#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shoal {

namespace core {
class Scene;
}

/// The description of a world, its species and their behaviors. Copies are independent.
///
/// On bad input, any method throws `InputError` and leaves the scene unchanged. Consistency between
/// keys is checked when the scene is run, described or saved.
class Scene {
 public:
  /// Loads a TOML file or, if no such file exists, the built-in scene of that name.
  static Scene load(const std::filesystem::path& file_or_name);
  /// Parses TOML text. `source` names it in messages. Relative paths are resolved against `folder`,
  /// or else the working directory.
  static Scene parse(std::string_view toml, const std::string& source = "scene",
                     const std::filesystem::path& folder = {});

  /// The value of a key in TOML syntax, or else its default. Empty if other keys decide that.
  [[nodiscard]] std::optional<std::string> get(std::string_view path) const;
  /// Sets a key as `--set` does: `set("species.fish.count", 9000)`.
  void set(std::string_view path, double value);
  /// Sets a key to any value in TOML syntax: "true", "[1, 2, 3]" or "wrap".
  void set(std::string_view path, std::string_view value);
  /// Adds a repeated table, such as a "behavior". `keys` are its lines of TOML.
  void add_table(std::string_view section, std::string_view keys);
  void remove_table(std::string_view section, std::string_view name);
  /// Scales the counts to this total, and the world with them, as `--agents` does.
  void scale(std::int64_t agents);
  /// Replaces each path that it names.
  void rename_files(const std::function<std::string(const std::filesystem::path&)>& rename);

  /// The keys that are set, in the order of the reference.
  [[nodiscard]] std::string to_toml() const;
  /// The text that it was parsed from, with the edits since. It keeps the comments.
  [[nodiscard]] std::string text() const;
  /// See docs/reference/editor-data.md.
  [[nodiscard]] std::string describe_json() const;
  /// Writes a file that reproduces the run exactly. A generated matrix is saved as its numbers.
  void save(const std::filesystem::path& file) const;

  [[nodiscard]] const std::string& source() const;
  [[nodiscard]] const std::filesystem::path& folder() const;
  /// Where each table and key was given, such as "reef.toml:14", by its path. Passing these on with
  /// `to_toml()` keeps the messages of a scene that is parsed again pointing at the user's file.
  using Origins = std::map<std::string, std::string>;
  [[nodiscard]] Origins origins() const;
  void set_origins(const Origins& origins);

 private:
  friend class Simulation;
  explicit Scene(core::Scene scene);
  void change(const std::function<void(core::Scene&)>& edit);

  std::shared_ptr<const core::Scene> scene_;
};

/// Every table, type and key that a scene can have. See docs/reference/editor-data.md.
std::string schema_json();

struct SceneSummary {
  std::string name;
  std::string summary;
};

/// By name.
std::vector<SceneSummary> scene_summaries();
/// The same with their themes and their text. See docs/reference/editor-data.md.
std::string builtin_scenes_json();

}  // namespace shoal
