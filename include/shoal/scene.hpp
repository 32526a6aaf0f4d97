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
/// Whatever is given bad input throws `InputError`, and leaves the scene as it was.
class Scene {
 public:
  /// From a TOML file or, if there is none of this name, the built-in scene.
  static Scene load(const std::filesystem::path& file_or_name);
  /// From TOML text. Its relative paths start at the working folder.
  static Scene parse(std::string_view toml);

  /// Sets a key as `--set` does: `set("species.fish.count", 9000)`. Whether it fits the other keys
  /// is checked when the scene is run or saved.
  void set(std::string_view path, double value);
  /// The same for any value, written as in TOML: "true", "[1, 2, 3]" or "wrap".
  void set(std::string_view path, std::string_view value);

  /// Writes a file that gives the same take. A generated matrix is saved as its numbers.
  void save(const std::filesystem::path& file) const;

 private:
  friend class Simulation;
  explicit Scene(core::Scene scene);

  std::shared_ptr<const core::Scene> scene_;
};

}  // namespace shoal
