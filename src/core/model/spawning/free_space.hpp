#pragma once

#include <functional>
#include <vector>

#include "core/geometry/set.hpp"
#include "core/scene/scene.hpp"

namespace shoal::core {

/// Tests where agents may spawn. Primitives and terrain are solid. A mesh is only a surface, so its
/// free side comes from its `contains` key or from `choose_sides`.
class FreeSpace {
 public:
  FreeSpace(const Scene& scene, const Set& set);

  /// Picks the free side of each undecided mesh: the outside, unless the mesh encloses 90% of the
  /// spawn shape, as a room or a tank does. `sample_point` returns random points in that shape.
  void choose_sides(const std::function<Point()>& draw);
  /// Makes the outside the free side of each undecided mesh.
  void keep_outside();

  /// An obstacle that this sphere touches or is on the wrong side of, or null.
  [[nodiscard]] const Table* obstacle_touching(const Point& center, double radius) const;
  /// An obstacle that this point is on the wrong side of, or null. It may lie on a surface.
  [[nodiscard]] const Table* obstacle_around(const Point& point) const;

 private:
  enum class Side { kEither, kOutside, kInside };

  struct Shell {
    std::size_t table;
    Side side;
    std::vector<int> solids;  ///< one per periodic image
  };

  [[nodiscard]] bool surrounds(const Shell& shell, const Point& point) const;
  [[nodiscard]] const Table* find(const Point& center, double radius, bool buried) const;

  const Scene& scene_;
  const Set& set_;
  std::vector<Shell> shells_;
};

}  // namespace shoal::core
