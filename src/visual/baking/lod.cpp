// The simplifier sees only positions, as seams in the attributes or normals would block it. The
// attributes are then transferred from samples of the original surface.
#include "visual/baking/lod.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <map>
#include <set>

#include "visual/baking/held_poses.hpp"
#include "visual/baking/mesh_sampling.hpp"
#include "visual/baking/simplify.hpp"
#include "visual/mesh/weld.hpp"

namespace shoal::visual {
namespace {

using Indices = std::vector<std::uint32_t>;

/// In triangles. Within these bounds, the middle LOD has a quarter as many as the finest.
constexpr std::size_t kMinMiddleTriangles = 300;
constexpr std::size_t kMaxMiddleTriangles = 1000;
constexpr std::size_t kCoarsestTriangles = 56;
static_assert(3 * (kMaxMiddleTriangles + kCoarsestTriangles) <= kMaxCoarseVertices);

constexpr std::size_t kErrorSamples = 8000;

/// Labels each vertex with its chart, by union-find. A chart is a connected region with no seam in
/// its attributes.
Indices find_charts(const AnimatedMesh& mesh, const Indices& position_remap) {
  std::vector<std::pair<std::uint32_t, AnimatedMesh::VertexAttributes>> attributed;
  for (std::size_t i = 0; i < position_remap.size(); ++i)
    attributed.emplace_back(position_remap[i], mesh.attributes[i]);
  Indices charts = first_occurrences(attributed);
  const auto root = [&](std::uint32_t i) {
    while (charts[i] != i) i = charts[i] = charts[charts[i]];
    return i;
  };
  const Indices& triangles = mesh.lods[0];
  for (std::size_t k = 0; k < triangles.size(); ++k) {
    const std::uint32_t joined = root(triangles[k - k % 3]);
    charts[root(triangles[k])] = joined;
  }
  for (std::uint32_t i = 0; i < charts.size(); ++i) charts[i] = root(i);
  return charts;
}

/// A squared distance with a penalty for differing normals, which separates the two sides of a fin.
double oriented_distance(const Vec3d& position, const Vec3d& normal, const MeshSample& sample) {
  constexpr double kFacing = 0.004;
  return dot(position - sample.position, position - sample.position) +
         kFacing * (1 - dot(normal, sample.normal));
}

/// Builds the coarser LODs of a mesh, appending the vertices that they need.
class LodBuilder {
 public:
  explicit LodBuilder(AnimatedMesh& mesh) : mesh_(mesh), pose_(widest_pose(mesh.poses)) {
    for (const AnimatedMesh::Vertex& vertex : pose_)
      positions_.push_back(canonical_position(vertex));
    position_remap_ = first_occurrences(positions_);
    samples_ = sample_by_area(positions_, mesh.lods[0], kErrorSamples);
    welded_ = remap_triangles(mesh.lods[0], position_remap_);
  }

  /// Each triangle takes its attributes from the one chart that it mostly replaces, so that stripes
  /// keep their edges and no triangle spans a texture seam.
  Indices middle(std::size_t max_triangles) {
    const Indices charts = find_charts(mesh_, position_remap_);
    std::map<std::uint32_t, Indices> members;
    std::map<std::uint32_t, Indices> at_position;
    for (std::uint32_t i = 0; i < charts.size(); ++i) {
      members[charts[i]].push_back(i);
      at_position[position_remap_[i]].push_back(i);
    }

    Indices triangles = simplify(welded_, positions_, max_triangles);
    std::vector<MeshSample> faces;
    for (std::size_t k = 0; k < triangles.size(); k += 3) {
      faces.push_back(sample_triangle(positions_, std::span(triangles).subspan(k), Vec3d(1.0 / 3)));
    }
    using Votes = std::map<std::uint32_t, int>;
    std::vector<Votes> votes(faces.size());
    for (const MeshSample& sample : samples_) {
      const auto face = std::ranges::min_element(faces, {}, [&](const MeshSample& f) {
        return oriented_distance(f.position, f.normal, sample);
      });
      ++votes[face - faces.begin()][charts[sample.corners[0]]];
    }

    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> created;
    for (std::size_t k = 0; k < triangles.size(); ++k) {
      const MeshSample& face = faces[k / 3];
      Votes& vote = votes[k / 3];
      vote.try_emplace(charts[face.corners[0]], 0);
      const std::uint32_t chart =
          std::ranges::max_element(vote, {}, &Votes::value_type::second)->first;
      const std::uint32_t pose_source = std::ranges::max(
          at_position[triangles[k]], {},
          [&](std::uint32_t i) { return dot(to_vec3d(pose_[i].normal), face.normal); });
      const std::uint32_t attributed =
          charts[pose_source] == chart ? pose_source
                                       : nearest(members[chart], to_vec3d(positions_[pose_source]));
      const auto [entry, is_new] = created.try_emplace({pose_source, attributed}, pose_source);
      if (is_new && attributed != pose_source)
        entry->second = add_vertex(pose_source, mesh_.attributes[attributed]);
      triangles[k] = entry->second;
    }
    return triangles;
  }

  /// Uses as few vertices as possible: each has a smooth normal and the mean color of the surface
  /// near it.
  Indices coarsest() {
    Indices triangles = simplify(welded_, positions_, kCoarsestTriangles);
    const std::set corners(triangles.begin(), triangles.end());
    const Indices choices(corners.begin(), corners.end());
    std::map<std::uint32_t, std::pair<Vec3d, int>> sums;
    std::pair<Vec3d, int> overall;
    for (const MeshSample& sample : samples_) {
      const std::optional<Vec3d> color = linear_color_at(mesh_, sample);
      if (!color) continue;
      for (auto* sum : {&overall, &sums[nearest(choices, sample.position)]}) {
        *sum = {sum->first + *color, sum->second + 1};
      }
    }
    std::map<std::uint32_t, std::uint32_t> created;
    for (const std::uint32_t corner : corners) {
      const auto [color, count] = sums.contains(corner) ? sums[corner] : overall;
      created[corner] = add_vertex(
          corner, {to_srgb((1.0 / std::max(count, 1)) * color), mesh_.attributes[corner].tint});
    }
    for (std::uint32_t& index : triangles) index = created[index];
    for (std::vector<AnimatedMesh::Vertex>& pose : all_poses(mesh_))
      smooth_normals(pose, triangles);
    return triangles;
  }

  [[nodiscard]] bool has_area() const { return !welded_.empty(); }

 private:
  [[nodiscard]] std::uint32_t nearest(const Indices& vertices, const Vec3d& position) const {
    return std::ranges::min(vertices, {}, [&](std::uint32_t i) {
      const Vec3d offset = to_vec3d(positions_[i]) - position;
      return dot(offset, offset);
    });
  }

  std::uint32_t add_vertex(std::uint32_t pose_source, AnimatedMesh::VertexAttributes attributes) {
    for (std::vector<AnimatedMesh::Vertex>& pose : all_poses(mesh_))
      pose.push_back(pose[pose_source]);
    mesh_.attributes.push_back(attributes);
    return mesh_.attributes.size() - 1;
  }

  AnimatedMesh& mesh_;
  std::vector<AnimatedMesh::Vertex> pose_;
  std::vector<Vec3> positions_;
  Indices position_remap_;  ///< for each vertex, the first with the same position
  std::vector<MeshSample> samples_;
  Indices welded_;
};

}  // namespace

void generate_lods(AnimatedMesh& mesh) {
  const std::size_t triangle_count = mesh.lods[0].size() / 3;
  const std::size_t middle =
      std::clamp(triangle_count / 4, kMinMiddleTriangles, kMaxMiddleTriangles);
  LodBuilder builder(mesh);
  const bool has_area = builder.has_area();
  mesh.lods[1] = has_area && triangle_count > middle ? builder.middle(middle) : mesh.lods[0];
  mesh.lods[2] =
      has_area && triangle_count > kCoarsestTriangles ? builder.coarsest() : mesh.lods[0];
  for (Indices& lod : mesh.lods) {
    meshopt_optimizeVertexCache(lod.data(), lod.data(), lod.size(), mesh.attributes.size());
  }
}

}  // namespace shoal::visual
