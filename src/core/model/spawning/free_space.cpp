#include "core/model/spawning/free_space.hpp"

#include <algorithm>

#include "core/geometry/enclosure.hpp"
#include "core/geometry/queries.hpp"
#include "core/model/obstacle.hpp"

namespace shoal::core {

FreeSpace::FreeSpace(const Scene& scene, const Set& set) : scene_(scene), set_(set) {
  for (int k = 0; k < std::ssize(set.solids()); ++k) {
    if (set.solids()[k].shape != SHAPE_MESH) continue;
    auto shell = std::ranges::find(shells_, set.tag_of(k), &Shell::table);
    if (shell == shells_.end()) {
      const Table& table = scene.obstacles()[set.tag_of(k)];
      const Shape shape = shape_of(table, 3);
      const Side side =
          shape.is_filled ? Side::kOutside : (shape.contains ? Side::kInside : Side::kEither);
      shell = shells_.insert(shell, {set.tag_of(k), side});
    }
    shell->solids.push_back(k);
  }
}

void FreeSpace::choose_sides(const std::function<Point()>& draw) {
  constexpr std::size_t kSamples = 200;
  std::vector<Point> samples;
  for (Shell& shell : shells_) {
    if (shell.side != Side::kEither) continue;
    shell.side = Side::kInside;
    for (std::size_t k = 0, outside = 0; k < kSamples && shell.side == Side::kInside; ++k) {
      if (k == samples.size()) samples.push_back(draw());
      if (!surrounds(shell, samples[k]) && ++outside > kSamples / 10) shell.side = Side::kOutside;
    }
  }
}

void FreeSpace::keep_outside() {
  for (Shell& shell : shells_) {
    if (shell.side == Side::kEither) shell.side = Side::kOutside;
  }
}

const Table* FreeSpace::obstacle_touching(const Point& center, double radius) const {
  return find(center, radius, false);
}

const Table* FreeSpace::obstacle_around(const Point& point) const { return find(point, 0, true); }

bool FreeSpace::surrounds(const Shell& shell, const Point& point) const {
  return std::ranges::any_of(shell.solids, [&](int k) {
    const Solid& solid = set_.solids()[k];
    return encloses(solid.mesh,
                    to_point(solid.inverse_scale) * scalar::Queries().into(solid.frame, point));
  });
}

const Table* FreeSpace::find(const Point& center, double radius, bool buried) const {
  scalar::Queries queries{set_.view()};
  const auto path = queries.path_between(center, center, radius);
  const auto objects = [&](const auto& hit) { return buried ? hit.is_buried : hit.found; };
  if (objects(queries.sweep_solids(path, true, SWEEP_ANY))) {
    for (int k = 0; k < std::ssize(set_.solids()); ++k) {
      if (objects(queries.sweep_solid(k, path, true, SWEEP_ANY))) {
        return &scene_.obstacles()[set_.tag_of(k)];
      }
    }
  }
  for (const Shell& shell : shells_) {
    if (shell.side != Side::kEither && surrounds(shell, center) != (shell.side == Side::kInside)) {
      return &scene_.obstacles()[shell.table];
    }
  }
  return nullptr;
}

}  // namespace shoal::core
