#include "io/export/baked_material.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "io/export/export_geometry.hpp"
#include "visual/mesh/tessellate.hpp"

namespace shoal::io {
namespace {

/// The brightness that remains of a model's own color when the species color replaces it.
double shade_of(const Vec3d& linear) { return 0.3 + 0.7 * luminance(linear); }

Vec3d color_of(const visual::AnimatedMesh::VertexAttributes& attributes,
               const visual::RenderAssets::SpeciesMaterial& material) {
  const Vec3d species_color = to_linear(material.color);
  const Vec3d original = to_linear(attributes.color);
  const Vec3d base = material.overrides_color ? shade_of(original) * species_color : original;
  return base + (attributes.tint / 255.0) * (species_color - base);
}

Image tinted(Image texture, const Vec3d& attributes, bool recolors) {
  for (std::size_t k = 0; k < texture.rgba.size(); k += 4) {
    const Vec3d original =
        to_linear(Color{texture.rgba[k], texture.rgba[k + 1], texture.rgba[k + 2]});
    const Vec3d linear = recolors ? Vec3d(shade_of(original)) : original;
    const Color color =
        to_srgb(Vec3d(linear.x * attributes.x, linear.y * attributes.y, linear.z * attributes.z));
    std::ranges::copy(color, &texture.rgba[k]);
  }
  return texture;
}

}  // namespace

BakedMaterial::BakedMaterial(const visual::AnimatedMesh& mesh,
                             const visual::RenderAssets::SpeciesMaterial& material) {
  colors.reserve(mesh.attributes.size());
  for (const visual::AnimatedMesh::VertexAttributes& attributes : mesh.attributes)
    colors.push_back(to_vec3(color_of(attributes, material)));

  std::map<std::pair<std::int32_t, Color>, std::size_t> part_of;
  const std::vector<std::uint32_t>& corners = mesh.lods[0];
  for (std::size_t face = 0; face < corners.size() / 3; ++face) {
    const visual::AnimatedMesh::VertexAttributes& attributes = mesh.attributes[corners[3 * face]];
    // Each pair of texture and vertex color gets its own tinted texture, up to a limit.
    constexpr std::size_t kMaxTexturedParts = 8;
    const bool gets_own_part = attributes.texture >= 0 && parts.size() < kMaxTexturedParts;
    auto entry = part_of.find({attributes.texture, attributes.color});
    if (entry == part_of.end() && !gets_own_part) {
      entry = std::ranges::find(part_of, attributes.texture,
                                [](auto& known) { return known.first.first; });
    }
    if (entry == part_of.end()) {
      entry = part_of.try_emplace({attributes.texture, attributes.color}, parts.size()).first;
      parts.emplace_back();
      if (attributes.texture >= 0) {
        parts.back().texture = tinted(mesh.textures[attributes.texture],
                                      color_of(attributes, material), material.overrides_color);
      }
    }
    parts[entry->second].faces.push_back(face);
  }
}

std::vector<std::vector<visual::AnimatedMesh::Vertex>> resample_poses(
    const visual::AnimatedMesh& mesh, std::size_t count) {
  const std::size_t baked = mesh.poses.size();
  std::vector poses(pose_count(mesh, count), mesh.poses[0]);
  for (std::size_t k = 0; k < poses.size(); ++k) {
    const std::vector<visual::AnimatedMesh::Vertex>& from = mesh.poses[k * baked / count];
    const std::vector<visual::AnimatedMesh::Vertex>& to =
        mesh.poses[(k * baked / count + 1) % baked];
    const double fraction = static_cast<double>(k * baked % count) / static_cast<double>(count);
    const auto mix = [&](Vec3 a, Vec3 b) { return Vec3d(a) + fraction * (Vec3d(b) - Vec3d(a)); };
    for (std::size_t v = 0; v < from.size(); ++v) {
      const Vec3d normal = mix(from[v].normal, to[v].normal);
      const double size = length(normal);
      poses[k][v] = {to_vec3(mix(from[v].position, to[v].position)),
                     size > 0 ? to_vec3((1 / size) * normal) : Vec3{0, 1, 0}};
    }
  }
  return poses;
}

visual::AnimatedMesh finest_lod(const visual::AnimatedMesh& mesh) {
  visual::AnimatedMesh finest{.poses = decltype(visual::AnimatedMesh::poses)(mesh.poses.size()),
                              .textures = mesh.textures,
                              .gloss = mesh.gloss,
                              .warnings = mesh.warnings};
  std::set<std::array<std::uint32_t, 3>> faces;
  std::vector<std::uint32_t> renumbered(mesh.attributes.size(), UINT32_MAX);
  for (std::size_t k = 0; k < mesh.lods[0].size(); k += 3) {
    const auto corners = std::span(mesh.lods[0]).subspan(k, 3);
    std::array<std::uint32_t, 3> face{};
    std::ranges::partial_sort_copy(corners, face);
    if (!faces.insert(face).second) continue;
    for (const std::uint32_t vertex : corners) {
      if (renumbered[vertex] == UINT32_MAX) {
        renumbered[vertex] = finest.attributes.size();
        finest.attributes.push_back(mesh.attributes[vertex]);
        for (std::size_t pose = 0; pose < mesh.poses.size(); ++pose) {
          finest.poses[pose].push_back(mesh.poses[pose][vertex]);
        }
      }
      finest.lods[0].push_back(renumbered[vertex]);
    }
  }
  return finest;
}

visual::AnimatedMesh make_unit_sphere() {
  TriMesh geometry = make_tri_mesh(visual::tessellate({.radius = 0.5}, 4));
  return {.attributes = std::vector(geometry.vertices.size(),
                                    visual::AnimatedMesh::VertexAttributes{.tint = 255}),
          .poses = {geometry.vertices},
          .lods = {std::move(geometry.indices)}};
}

}  // namespace shoal::io
