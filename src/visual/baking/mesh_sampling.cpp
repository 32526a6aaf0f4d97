#include "visual/baking/mesh_sampling.hpp"

#include <cmath>

namespace shoal::visual {
namespace {

/// A triangle's normal, times twice its area.
Vec3d area_of(std::span<const Vec3> positions, std::span<const std::uint32_t> corners) {
  const Vec3d first = to_vec3d(positions[corners[0]]);
  return cross(to_vec3d(positions[corners[1]]) - first, to_vec3d(positions[corners[2]]) - first);
}

/// The R2 sequence (Roberts, 2018), folded from the square into the triangle.
Vec3d nth_barycentric(std::size_t n) {
  const double a = std::fmod(0.5 + 0.7548776662466927 * n, 1);
  const double b = std::fmod(0.5 + 0.5698402909980532 * n, 1);
  return a + b < 1 ? Vec3d(a, b, 1 - a - b) : Vec3d(1 - a, 1 - b, a + b - 1);
}

}  // namespace

MeshSample sample_triangle(std::span<const Vec3> positions, std::span<const std::uint32_t> corners,
                           const Vec3d& barycentric) {
  MeshSample sample{.normal = scalar::Algebra().unit(area_of(positions, corners)),
                    .barycentric = barycentric};
  for (int k = 0; k < 3; ++k) {
    sample.corners[k] = corners[k];
    sample.position = add_scaled(sample.position, barycentric[k], to_vec3d(positions[corners[k]]));
  }
  return sample;
}

double surface_area(std::span<const Vec3> positions, std::span<const std::uint32_t> triangles) {
  double twice = 0;
  for (std::size_t k = 0; k < triangles.size(); k += 3) {
    twice += length(area_of(positions, triangles.subspan(k)));
  }
  return twice / 2;
}

std::vector<MeshSample> sample_by_area(std::span<const Vec3> positions,
                                       std::span<const std::uint32_t> triangles,
                                       std::size_t count) {
  const double total_area = surface_area(positions, triangles);
  std::vector<MeshSample> samples;
  double area_so_far = 0;
  for (std::size_t k = 0; k < triangles.size(); k += 3) {
    area_so_far += surface_area(positions, triangles.subspan(k, 3));
    while ((samples.size() + 0.5) * total_area < area_so_far * count) {
      samples.push_back(
          sample_triangle(positions, triangles.subspan(k), nth_barycentric(samples.size())));
    }
  }
  return samples;
}

std::optional<Vec3d> linear_color_at(const AnimatedMesh& mesh, const MeshSample& sample) {
  Vec3d color;
  Vec3d uv;
  for (int k = 0; k < 3; ++k) {
    const AnimatedMesh::VertexAttributes& attributes = mesh.attributes[sample.corners[k]];
    color = add_scaled(color, sample.barycentric[k], to_linear(attributes.color));
    uv = add_scaled(uv, sample.barycentric[k], Vec3d(attributes.u, attributes.v, 0));
  }
  const int texture = mesh.attributes[sample.corners[0]].texture;
  if (texture < 0) return color;

  const auto& [side, height, rgba] = mesh.textures[texture];
  const auto index = [side = side](double x) {
    return static_cast<int>((x - std::floor(x)) * side) % side;
  };
  const std::uint8_t* texel = &rgba[4 * (index(uv.y) * side + index(uv.x))];
  if (texel[3] < 128) return std::nullopt;
  return color * to_linear(Color{texel[0], texel[1], texel[2]});
}

}  // namespace shoal::visual
