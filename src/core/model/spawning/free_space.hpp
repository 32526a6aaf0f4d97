#pragma once

#include <functional>
#include <vector>

#include "core/geometry/set.hpp"
#include "core/scene/scene.hpp"

namespace shoal::core {

/// Tells where agents may be put. A simple shape and a terrain are solid. A mesh is only a
/// surface, so agents keep out of it only if its `contains` or `choose_sides` says so.
class FreeSpace {
 public:
  FreeSpace(const Scene& scene, const Set& set);

  /// Settles the other meshes, for a spawn shape that `draw` gives random places in: agents start
  /// outside each, unless it surrounds nine tenths of the shape, as a room or a tank does.
  void choose_sides(const std::function<Point()>& draw);
  /// Settles them so that agents keep outside.
  void keep_outside();

  /// An obstacle that a body here would touch, or be on the wrong side of. Null if there is none.
  [[nodiscard]] const Table* obstacle_touching(const Point& center, double radius) const;
  /// The same for a point alone, which may lie on a surface.
  [[nodiscard]] const Table* obstacle_around(const Point& point) const;

 private:
  enum class Side { kEither, kOutside, kInside };

  struct Shell {
    std::size_t table;
    Side side;
    std::vector<int> solids;  ///< its images in a wrapping world
  };

  [[nodiscard]] bool surrounds(const Shell& shell, const Point& point) const;
  [[nodiscard]] const Table* find(const Point& center, double radius, bool buried) const;

  const Scene& scene_;
  const Set& set_;
  std::vector<Shell> shells_;
};

}  // namespace shoal::core
