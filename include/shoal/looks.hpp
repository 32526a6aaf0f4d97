#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shoal/vec3.hpp"

namespace shoal {

namespace core {
class Simulation;
}
namespace visual {
class RenderAssetLoader;
}

/// A 3 × 4 matrix, row by row.
using Transform = std::array<float, 12>;
/// Linear RGB.
using Rgb = std::array<float, 3>;

struct MeshData {
  std::size_t vertex_count = 0;
  std::size_t pose_count = 0;
  std::vector<Vec3> positions;  ///< all the vertices of the first pose, then those of the next
  std::vector<Vec3> normals;    ///< likewise
  /// Of each vertex, and how far to blend that to the agent's color. Empty for an obstacle.
  std::vector<std::array<float, 4>> colors;
  /// From the finest level of detail to the coarsest; an obstacle has only the first. Front faces
  /// are counterclockwise.
  std::array<std::vector<std::uint32_t>, 3> indices;
  std::uint32_t key = 0;  ///< within a simulation, meshes with the same key are equal
};

struct SpeciesLook {
  std::string name;
  /// It faces +z and is about 1 long. Null for a dot, and for a file that this build cannot read.
  std::shared_ptr<const MeshData> model;
  Rgb color{};
  float radius = 0;  ///< the largest of its agents'
};

struct ObstacleLook {
  enum class Finish : std::int32_t { kMatte, kRock, kWater, kHoldout, kHidden };

  std::string name;
  std::shared_ptr<const MeshData> mesh;
  Transform transform{};
  Rgb color{};
  std::uint32_t index = 0;  ///< among the scene's obstacles, as in events
  Finish finish = Finish::kMatte;
  bool is_container = false;  ///< if so, it is seen from within
};

/// A 2D world is seen orthographically, and the image is 1 / `focal` meters high.
struct CameraView {
  Vec3 eye;
  Vec3 right;
  Vec3 up;
  Vec3 forward;
  float focal = 1;     ///< in image heights: 0.5 / tan(half the vertical field of view)
  float distance = 1;  ///< to the point that it looks at
};

/// The scene's [look], with its defaults resolved.
struct Environment {
  enum class Style : std::int32_t { kSky, kUnderwater, kDark };

  Style style = Style::kSky;
  Rgb zenith{};  ///< these two are the background
  Rgb horizon{};
  Vec3 sun;  ///< the direction to it
  Rgb sunlight{};
  Rgb ambient_above{};  ///< the light on a surface that faces up
  Rgb ambient_below{};
  float visibility = 0;  ///< the distance at which fog hides nearly all; infinite in 2D
  float floor = 0;       ///< its height, or minus infinity
  Rgb floor_color{};
  float trails = 0;  ///< in seconds
  float glow = 0;
  float exposure = 1;
  Rgb haze{};                  ///< added to the background around the sun
  float clouds = 0;            ///< the fraction of the sky that they cover
  std::int32_t has_edges = 0;  ///< whether to draw the edges of the world's box
};

/// Where each agent's value goes in the caller's memory. Null skips it.
template <class T>
struct Strided {
  void* data = nullptr;
  std::size_t stride = 0;  ///< in bytes; 0 packs the values
};

struct Instances {
  Strided<Transform> transform;  ///< places and sizes the model, or a dot of diameter 1
  Strided<Rgb> color;            ///< by the scene's `look.color_by`
  Strided<float> phase;          ///< of its wing or tail cycle, in [0, 1)
  Strided<std::uint32_t> pose;   ///< which of its model's poses to show
  Strided<std::uint32_t> state;  ///< 0 free, 1 landing, 2 perched, 3 walking
  Strided<std::uint32_t> id;
  Strided<std::uint32_t> species;
};

/// What another renderer needs to draw a simulation at its `time()`. Positions are relative to its
/// `origin()`, and references are valid until it changes.
class Looks {
 public:
  Looks(const Looks&) = delete;
  Looks& operator=(const Looks&) = delete;
  ~Looks();

  /// Returns the number of agents of a species, or of all if it is empty. It writes them, in id
  /// order, only if that is at most `capacity`.
  std::size_t write_instances(const Instances& out, std::size_t capacity,
                              std::string_view species = {});

  /// In the order of `Simulation::species_names()`.
  const std::vector<SpeciesLook>& species();
  /// One that crosses a side of a wrapping world is listed on each side.
  const std::vector<ObstacleLook>& obstacles();
  /// The scene's camera, for an image of this width over height. Call it once for each frame, as it
  /// smooths the motion of what it follows.
  CameraView camera(double aspect);
  Environment environment();

 private:
  friend class Simulation;
  struct Impl;
  Looks(core::Simulation& simulation, const visual::RenderAssetLoader& loader);

  std::unique_ptr<Impl> impl_;
};

}  // namespace shoal
