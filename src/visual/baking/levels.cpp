// The simplifier sees only positions, as seams in the attributes or normals would block it. The
// attributes are then transferred from samples of the original surface.
#include "visual/baking/levels.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <map>
#include <set>

#include "visual/baking/simplifying.hpp"
#include "visual/baking/surface.hpp"
#include "visual/mesh/welding.hpp"

namespace shoal::core {
namespace {

using Indices = std::vector<std::uint32_t>;

/// In triangles. Within these bounds, the middle LOD has a quarter as many as the finest.
constexpr std::size_t kMiddleFewest = 300;
constexpr std::size_t kMiddleMost = 1000;
constexpr std::size_t kCoarsest = 56;
static_assert(3 * (kMiddleMost + kCoarsest) <= kMostCoarseVertices);

constexpr std::size_t kSpots = 8000;

/// The pose that is most spread out, in which no wing is folded away.
const std::vector<Figure::Vertex>& widest_pose(const Figure& figure) {
  return *std::ranges::max_element(figure.poses, {}, [](const std::vector<Figure::Vertex>& pose) {
    double spread = 0;
    for (const auto& [position, normal] : pose) spread += position.x * position.x;
    return spread;
  });
}

/// Labels each vertex with its chart, by union-find. A chart is a connected region with no seam in
/// its attributes.
Indices find_patches(const Figure& figure, const Indices& firsts) {
  std::vector<std::pair<std::uint32_t, Figure::Paint>> painted;
  for (std::size_t i = 0; i < firsts.size(); ++i) painted.emplace_back(firsts[i], figure.paints[i]);
  Indices patches = first_alike(painted);
  const auto root = [&](std::uint32_t i) {
    while (patches[i] != i) i = patches[i] = patches[patches[i]];
    return i;
  };
  const Indices& triangles = figure.levels[0];
  for (std::size_t k = 0; k < triangles.size(); ++k) {
    const std::uint32_t joined = root(triangles[k - k % 3]);
    patches[root(triangles[k])] = joined;
  }
  for (std::uint32_t i = 0; i < patches.size(); ++i) patches[i] = root(i);
  return patches;
}

/// A squared distance with a penalty for differing normals, which separates the two sides of a fin.
double gap(const Point& place, const Point& normal, const Spot& spot) {
  constexpr double kFacing = 0.004;
  return dot(place - spot.place, place - spot.place) + kFacing * (1 - dot(normal, spot.normal));
}

/// Builds the coarser LODs of a mesh, appending the vertices that they need.
class Coarsener {
 public:
  explicit Coarsener(Figure& figure) : figure_(figure), pose_(widest_pose(figure)) {
    for (const Figure::Vertex& vertex : pose_) places_.push_back(place_of(vertex));
    firsts_ = first_alike(places_);
    spots_ = scatter(places_, figure.levels[0], kSpots);
    shape_ = merged(figure.levels[0], firsts_);
  }

  /// Each triangle takes its attributes from the one chart that it mostly replaces, so that stripes
  /// keep their edges and no triangle spans a texture seam.
  Indices middle(std::size_t most) {
    const Indices patches = find_patches(figure_, firsts_);
    std::map<std::uint32_t, Indices> members;
    std::map<std::uint32_t, Indices> at_place;
    for (std::uint32_t i = 0; i < patches.size(); ++i) {
      members[patches[i]].push_back(i);
      at_place[firsts_[i]].push_back(i);
    }

    Indices triangles = simplified(shape_, places_, most);
    std::vector<Spot> faces;
    for (std::size_t k = 0; k < triangles.size(); k += 3) {
      faces.push_back(spot_on(places_, std::span(triangles).subspan(k), Point(1.0 / 3)));
    }
    using Votes = std::map<std::uint32_t, int>;
    std::vector<Votes> votes(faces.size());
    for (const Spot& spot : spots_) {
      const auto face = std::ranges::min_element(
          faces, {}, [&](const Spot& f) { return gap(f.place, f.normal, spot); });
      ++votes[face - faces.begin()][patches[spot.corners[0]]];
    }

    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> made;
    for (std::size_t k = 0; k < triangles.size(); ++k) {
      const Spot& face = faces[k / 3];
      Votes& vote = votes[k / 3];
      vote.try_emplace(patches[face.corners[0]], 0);
      const std::uint32_t patch =
          std::ranges::max_element(vote, {}, &Votes::value_type::second)->first;
      const std::uint32_t moving = std::ranges::max(
          at_place[triangles[k]], {},
          [&](std::uint32_t i) { return dot(to_point(pose_[i].normal), face.normal); });
      const std::uint32_t painted =
          patches[moving] == patch ? moving : nearest(members[patch], to_point(places_[moving]));
      const auto [entry, is_new] = made.try_emplace({moving, painted}, moving);
      if (is_new && painted != moving) entry->second = add_vertex(moving, figure_.paints[painted]);
      triangles[k] = entry->second;
    }
    return triangles;
  }

  /// Uses as few vertices as possible: each has a smooth normal and the mean color of the surface
  /// near it.
  Indices coarsest() {
    Indices triangles = simplified(shape_, places_, kCoarsest);
    const std::set corners(triangles.begin(), triangles.end());
    const Indices choices(corners.begin(), corners.end());
    std::map<std::uint32_t, std::pair<Point, int>> sums;
    std::pair<Point, int> overall;
    for (const Spot& spot : spots_) {
      const std::optional<Point> light = light_at(figure_, spot);
      if (!light) continue;
      for (auto* sum : {&overall, &sums[nearest(choices, spot.place)]}) {
        *sum = {sum->first + *light, sum->second + 1};
      }
    }
    std::map<std::uint32_t, std::uint32_t> made;
    for (const std::uint32_t corner : corners) {
      const auto [light, count] = sums.contains(corner) ? sums[corner] : overall;
      made[corner] = add_vertex(
          corner, {to_stored((1.0 / std::max(count, 1)) * light), figure_.paints[corner].tint});
    }
    for (std::uint32_t& index : triangles) index = made[index];
    for (std::vector<Figure::Vertex>& pose : figure_.poses) smooth_normals(pose, triangles);
    return triangles;
  }

  [[nodiscard]] bool has_area() const { return !shape_.empty(); }

 private:
  [[nodiscard]] std::uint32_t nearest(const Indices& vertices, const Point& place) const {
    return std::ranges::min(vertices, {}, [&](std::uint32_t i) {
      const Point offset = to_point(places_[i]) - place;
      return dot(offset, offset);
    });
  }

  std::uint32_t add_vertex(std::uint32_t moving_as, Figure::Paint paint) {
    for (std::vector<Figure::Vertex>& pose : figure_.poses) pose.push_back(pose[moving_as]);
    figure_.paints.push_back(paint);
    return figure_.paints.size() - 1;
  }

  Figure& figure_;
  std::vector<Figure::Vertex> pose_;
  std::vector<Vec3> places_;
  Indices firsts_;  ///< for each vertex, the first with the same position
  std::vector<Spot> spots_;
  Indices shape_;
};

}  // namespace

void add_levels(Figure& figure) {
  const std::size_t whole = figure.levels[0].size() / 3;
  const std::size_t middle = std::clamp(whole / 4, kMiddleFewest, kMiddleMost);
  Coarsener coarsener(figure);
  const bool has_area = coarsener.has_area();
  figure.levels[1] = has_area && whole > middle ? coarsener.middle(middle) : figure.levels[0];
  figure.levels[2] = has_area && whole > kCoarsest ? coarsener.coarsest() : figure.levels[0];
  for (Indices& level : figure.levels) {
    meshopt_optimizeVertexCache(level.data(), level.data(), level.size(), figure.paints.size());
  }
}

}  // namespace shoal::core
