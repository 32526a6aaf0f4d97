#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/thread_pool.hpp"
#include "core/geometry/collision_types.hpp"
#include "core/geometry/transform.hpp"

namespace shoal::core {

/// Tells inside from outside on a mesh, whose parts may be nested, overlap, or have a hole.
///
/// A shell is a connected part of the mesh that encloses space. The parts that enclose none by
/// themselves, such as separate walls, count as one more shell together.
class Shells {
 public:
  static constexpr int kExterior = -1;

  Shells() = default;
  /// The mesh's data must outlive it.
  Shells(const MeshView& mesh, const ThreadPool& workers);

  /// The smallest shell around a point in the mesh's local space, or `kExterior`.
  [[nodiscard]] int around(const Vec3d& point) const { return around(point, shells_.size()); }
  /// Whether the space just inside a shell is free. It is if the whole shell lies in solid space,
  /// so nested shells alternate, and those that overlap are one solid.
  [[nodiscard]] bool is_hollow(int shell, bool is_exterior_solid) const {
    return shell == kExterior ? !is_exterior_solid
                              : shells_[shell].is_hollow[is_exterior_solid ? 1 : 0];
  }
  /// Whether a shell is watertight and consistently wound.
  [[nodiscard]] bool is_closed(int shell) const { return shells_[shell].is_closed; }
  [[nodiscard]] bool are_all_closed() const;

 private:
  static constexpr std::size_t kSamples = 8;

  struct Shell {
    Aabb bounds;
    std::size_t triangles = 0;
    std::array<Vec3d, kSamples> samples;  ///< points spread over its surface
    bool is_closed = false;
    std::array<bool, 2> is_hollow{};  ///< if the exterior is free, and if it is solid
  };

  /// Recomputes `shells_` from `shell_of_`.
  void describe(std::size_t count);
  void merge_flat_parts(const ThreadPool& workers);
  void sort_by_size();
  void find_hollows(const ThreadPool& workers);

  /// Calls `visit(shell, direction)` for each triangle that a ray crosses, with 1 if it leaves.
  template <class Visit>
  void cast(const Vec3d& from, const Vec3d& direction, const Visit& visit) const;
  /// Considers only the first `count` shells.
  [[nodiscard]] int around(const Vec3d& point, std::size_t count) const;

  MeshView mesh_{};
  std::vector<std::uint32_t> shell_of_;  ///< by triangle
  std::vector<Shell> shells_;            ///< the largest first
};

}  // namespace shoal::core
