#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace shoal {

namespace core {
class Scene;
}

/// The description of a world, its species and their behaviors. Copies are independent.
///
/// On bad input, any method throws `InputError` and leaves the scene unchanged.
class Scene {
 public:
  /// Loads a TOML file or, if no such file exists, the built-in scene of that name.
  static Scene load(const std::filesystem::path& file_or_name);
  /// Parses TOML text. Relative paths are resolved against the working directory.
  static Scene parse(std::string_view toml);

  /// Sets a key as `--set` does: `set("species.fish.count", 9000)`. Consistency with other keys is
  /// checked when the scene is run or saved.
  void set(std::string_view path, double value);
  /// Sets a key to any value in TOML syntax: "true", "[1, 2, 3]" or "wrap".
  void set(std::string_view path, std::string_view value);

  /// Writes a file that reproduces the run exactly. A generated matrix is saved as its numbers.
  void save(const std::filesystem::path& file) const;

 private:
  friend class Simulation;
  explicit Scene(core::Scene scene);

  std::shared_ptr<const core::Scene> scene_;
};

}  // namespace shoal
