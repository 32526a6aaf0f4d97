#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "shoal/vec3.hpp"

namespace shoal {

namespace api {
struct AssetStore;
}

/// Keyframes, as in glTF. With no times it is the identity.
struct Channel {
  enum class Interpolation { kLinear, kStep, kCubic };

  std::vector<double> times;  ///< in seconds, increasing
  /// Each value has 3 numbers, or 4 for a rotation. If it is cubic, each time has an in-tangent, a
  /// value and an out-tangent.
  std::vector<double> values;
  Interpolation interpolation = Interpolation::kLinear;
};

struct AnimatedNode {
  Channel translation;
  Channel rotation;
  Channel scale;
};

/// Data in memory, under the names that a scene gives as a `file`. Pass it in `Options::assets`.
///
/// The data is copied, and is in meters with +y up, unless the scene says otherwise. A simulation
/// also sees what is added later, from any thread. Bad data, or a name that is given twice, throws
/// `InputError`.
class Assets {
 public:
  Assets();
  Assets(const Assets&) = delete;
  Assets& operator=(const Assets&) = delete;
  ~Assets();

  /// Each three indices form a triangle. `node` is what the scene's `node` or `motion.node` selects
  /// it by. A scene that selects none gets all the meshes of the file.
  void add_mesh(std::string_view file, std::span<const Vec3> vertices,
                std::span<const std::uint32_t> indices, std::string_view node = {});
  /// For a `form` behavior.
  void add_points(std::string_view file, std::span<const Vec3> points);
  /// For a `field` behavior: a vector for each cell, x running fastest. A 2D grid has one layer.
  /// `bounds` is its low corner and then its high one.
  void add_grid(std::string_view file, std::array<std::size_t, 3> cells,
                std::span<const Vec3> vectors, std::optional<std::array<double, 6>> bounds = {});
  /// For `motion = { file, node }`, with any `clip`. `chain` is the node and then its ancestors.
  void add_motion(std::string_view file, std::string_view node,
                  std::span<const AnimatedNode> chain);

 private:
  friend struct api::AssetStore;
  std::unique_ptr<api::AssetStore> store_;
};

}  // namespace shoal
