#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/color.hpp"
#include "core/base/image.hpp"
#include "core/geometry/collision_types.hpp"
#include "core/model/node_motion.hpp"
#include "core/scene/scene_keys.hpp"
#include "layers.hpp"

namespace shoal::visual {

/// An agent's mesh, with its animation cycles baked into poses. Forward is +z and up is +y. It is 1
/// unit long from nose to tail, unless `fit_wings` has shrunk it, and centered on the origin.
struct AnimatedMesh {
  /// Levels of detail, finest first. The coarsest is for meshes up to a few tens of pixels long.
  static constexpr std::size_t kLodCount = 3;

  /// The part of a vertex that is not animated.
  struct VertexAttributes {
    Color color{255, 255, 255};  ///< multiplies the texture, if any
    std::uint8_t tint = 0;       ///< blend towards the agent's color, from 0 to 255
    float u = 0;                 ///< from the texture's left; it repeats
    float v = 0;                 ///< from its top
    std::int32_t texture = -1;

    [[nodiscard]] bool is_white() const { return texture < 0 && color == Color{255, 255, 255}; }
  };

  struct Vertex {
    Vec3 position;
    Vec3 normal;
  };

  /// Evenly spaced over a cycle, which loops. Each has a vertex for each entry of `attributes`.
  using Poses = std::vector<std::vector<Vertex>>;

  struct Clip {
    Poses poses;
    double seconds = 0;  ///< in which it plays; 0 if it follows the agent's phase
  };

  std::vector<VertexAttributes> attributes;
  Poses poses;  ///< of `kFlyClip`, which also stands in for any clip that it lacks
  std::map<ClipKind, Clip> other_clips;
  /// Three indices per triangle. Front faces are counterclockwise.
  std::array<std::vector<std::uint32_t>, kLodCount> lods;
  /// Squares of one size, alpha-tested at 0.5.
  std::vector<Image> textures;
  bool is_two_sided = true;       ///< if false, back faces are culled
  double gloss = 0.2;             ///< from 0 for matte to 1 for fish scales
  std::string animation_summary;  ///< human-readable, such as `the clip "Run" (1.2 s)`
  std::string axes_summary;       ///< human-readable: the file's axes that became forward and up
  std::vector<std::string> warnings;  ///< what was repaired or left out in reading its file
  TimeSpan clip_span;                 ///< of `kFlyClip`, on its file's clock
  std::optional<double> own_length;   ///< in meters, of a hero's own model

  [[nodiscard]] const Poses& poses_of(ClipKind kind) const {
    return other_clips.contains(kind) ? other_clips.at(kind).poses : poses;
  }
};

/// The poses of all its clips.
template <class Mesh>
auto all_poses(Mesh& mesh) {
  std::vector<std::reference_wrapper<std::remove_reference_t<decltype(mesh.poses[0])>>> all(
      mesh.poses.begin(), mesh.poses.end());
  for (auto& [kind, clip] : mesh.other_clips)
    all.insert(all.end(), clip.poses.begin(), clip.poses.end());
  return all;
}

/// Sets each vertex normal to the area-weighted mean of the adjacent face normals.
void smooth_normals(std::span<AnimatedMesh::Vertex> pose, std::span<const std::uint32_t> triangles);

/// Shrinks a mesh that is wider or taller than it is long, so that every pose fits in a sphere of
/// diameter 1. That is the sphere that collides, so then no wing enters a wall.
void fit_wings(AnimatedMesh& mesh);

/// The amplitude of a fish's tail, as a fraction of its length.
inline constexpr double kDefaultWiggle = 0.1;

/// Adds a lateral wave that travels down the body once per cycle. A static mesh gains poses.
void add_wiggle(AnimatedMesh& mesh, double amplitude);

/// Whether a normalized mesh is well wider than it is long.
bool has_wings(const AnimatedMesh& mesh);
/// Gives a static mesh wingbeats, of 45° each way at `kDefaultWiggle`.
void add_flapping(AnimatedMesh& mesh, double amplitude);

}  // namespace shoal::visual
