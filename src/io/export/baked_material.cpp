#include "io/export/baked_material.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/geometry/tessellate.hpp"
#include "io/export/export_geometry.hpp"

namespace shoal::io {
namespace {

/// The brightness that remains of a model's own color when the species color replaces it.
double shade_of(const Vec3d& linear) { return 0.3 + 0.7 * luminance(linear); }

/// How many mixes of its two colors there are, and how many levels of brightness.
std::pair<std::size_t, std::size_t> shade_grid(
    const visual::RenderAssets::SpeciesMaterial& material) {
  const bool mixes = material.color != material.second_color;
  const bool is_tinted = material.tint > 0;
  return {mixes ? (is_tinted ? 4 : 8) : 1, is_tinted ? (mixes ? 3 : 5) : 1};
}

Vec3d color_of(const visual::AnimatedMesh::VertexAttributes& attributes,
               const visual::RenderAssets::SpeciesMaterial& material, std::size_t shade) {
  const auto [mixes, levels] = shade_grid(material);
  const auto middle = [](std::size_t k, std::size_t count) {
    return (static_cast<double>(k) + 0.5) / static_cast<double>(count);
  };
  const Vec3d species_color =
      mixed_color(material.color, material.second_color, middle(shade % mixes, mixes));
  const Vec3d original = to_linear(attributes.color);
  const Vec3d base = material.overrides_color ? shade_of(original) * species_color : original;
  const double brightness = brightness_of(material.tint, middle(shade / mixes, levels));
  return min(brightness * (base + (attributes.tint / 255.0) * (species_color - base)),
             Vec3d(attributes.texture < 0 ? 1 : 2));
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

std::size_t shade_count(const visual::RenderAssets::SpeciesMaterial& material) {
  const auto [mixes, levels] = shade_grid(material);
  return mixes * levels;
}

std::size_t shade_for(const visual::RenderAssets::SpeciesMaterial& material,
                      const Appearance::Variation& variation) {
  const auto [mixes, levels] = shade_grid(material);
  const auto bin = [](double fraction, std::size_t count) {
    return static_cast<std::size_t>(fraction * static_cast<double>(count));
  };
  return bin(variation.color, mixes) + mixes * bin(variation.brightness, levels);
}

BakedMaterial::BakedMaterial(const visual::AnimatedMesh& mesh,
                             const visual::RenderAssets::SpeciesMaterial& material,
                             std::size_t shade) {
  colors.reserve(mesh.attributes.size());
  for (const visual::AnimatedMesh::VertexAttributes& attributes : mesh.attributes)
    colors.push_back(to_vec3(color_of(attributes, material, shade)));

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
        parts.back().texture =
            tinted(mesh.textures[attributes.texture], color_of(attributes, material, shade),
                   material.overrides_color);
      }
    }
    parts[entry->second].faces.push_back(face);
  }
}

visual::AnimatedMesh finest_lod(const visual::AnimatedMesh& mesh) {
  visual::AnimatedMesh finest{.poses = visual::AnimatedMesh::Poses(mesh.poses.size()),
                              .textures = mesh.textures,
                              .gloss = mesh.gloss,
                              .warnings = mesh.warnings};
  for (const auto& [kind, clip] : mesh.other_clips)
    finest.other_clips[kind] = {visual::AnimatedMesh::Poses(clip.poses.size()), clip.seconds};
  const auto sources = all_poses(mesh);
  const auto copies = all_poses(finest);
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
        for (std::size_t pose = 0; pose < sources.size(); ++pose)
          copies[pose].get().push_back(sources[pose].get()[vertex]);
      }
      finest.lods[0].push_back(renumbered[vertex]);
    }
  }
  return finest;
}

visual::AnimatedMesh make_unit_sphere() {
  visual::TriMesh geometry = visual::make_tri_mesh(tessellate({.radius = 0.5}, 4));
  return {.attributes = std::vector(geometry.vertices.size(),
                                    visual::AnimatedMesh::VertexAttributes{.tint = 255}),
          .poses = {geometry.vertices},
          .lods = {std::move(geometry.indices)}};
}

}  // namespace shoal::io
