#include "io/export/outfit.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "io/export/props.hpp"
#include "visual/mesh/shapes.hpp"

namespace shoal::core {
namespace {

/// The brightness that remains of a model's own color when the species color replaces it.
double shade_of(const Point& light) { return 0.3 + 0.7 * luminance(light); }

Point color_of(const Figure::Paint& paint, const Scenery::Costume& costume) {
  const Point given = to_light(costume.color);
  const Point own = to_light(paint.color);
  const Point base = costume.recolors ? shade_of(own) * given : own;
  return base + (paint.tint / 255.0) * (given - base);
}

Image painted(Image texture, const Point& paint, bool recolors) {
  for (std::size_t k = 0; k < texture.rgba.size(); k += 4) {
    const Point own = to_light(Color{texture.rgba[k], texture.rgba[k + 1], texture.rgba[k + 2]});
    const Point light = recolors ? Point(shade_of(own)) : own;
    const Color color = to_stored(Point(light.x * paint.x, light.y * paint.y, light.z * paint.z));
    std::ranges::copy(color, &texture.rgba[k]);
  }
  return texture;
}

}  // namespace

Outfit::Outfit(const Figure& figure, const Scenery::Costume& costume) {
  colors.reserve(figure.paints.size());
  for (const Figure::Paint& paint : figure.paints)
    colors.push_back(to_vec3(color_of(paint, costume)));

  std::map<std::pair<std::int32_t, Color>, std::size_t> part_of;
  const std::vector<std::uint32_t>& corners = figure.levels[0];
  for (std::size_t face = 0; face < corners.size() / 3; ++face) {
    const Figure::Paint& paint = figure.paints[corners[3 * face]];
    // Each pair of texture and vertex color gets its own tinted texture, up to a limit.
    constexpr std::size_t kMostPaints = 8;
    const bool is_own = paint.texture >= 0 && parts.size() < kMostPaints;
    auto entry = part_of.find({paint.texture, paint.color});
    if (entry == part_of.end() && !is_own) {
      entry =
          std::ranges::find(part_of, paint.texture, [](auto& known) { return known.first.first; });
    }
    if (entry == part_of.end()) {
      entry = part_of.try_emplace({paint.texture, paint.color}, parts.size()).first;
      parts.emplace_back();
      if (paint.texture >= 0) {
        parts.back().texture =
            painted(figure.textures[paint.texture], color_of(paint, costume), costume.recolors);
      }
    }
    parts[entry->second].faces.push_back(face);
  }
}

std::vector<std::vector<Figure::Vertex>> poses_of(const Figure& figure, std::size_t count) {
  const std::size_t baked = figure.poses.size();
  std::vector poses(pose_count(figure, count), figure.poses[0]);
  for (std::size_t k = 0; k < poses.size(); ++k) {
    const std::vector<Figure::Vertex>& from = figure.poses[k * baked / count];
    const std::vector<Figure::Vertex>& to = figure.poses[(k * baked / count + 1) % baked];
    const double share = static_cast<double>(k * baked % count) / static_cast<double>(count);
    const auto mix = [&](Vec3 a, Vec3 b) { return Point(a) + share * (Point(b) - Point(a)); };
    for (std::size_t v = 0; v < from.size(); ++v) {
      const Point normal = mix(from[v].normal, to[v].normal);
      const double size = length(normal);
      poses[k][v] = {to_vec3(mix(from[v].position, to[v].position)),
                     size > 0 ? to_vec3((1 / size) * normal) : Vec3{0, 1, 0}};
    }
  }
  return poses;
}

Figure finest_of(const Figure& figure) {
  Figure finest{.poses = decltype(Figure::poses)(figure.poses.size()),
                .textures = figure.textures,
                .gloss = figure.gloss};
  std::set<std::array<std::uint32_t, 3>> faces;
  std::vector<std::uint32_t> renumbered(figure.paints.size(), UINT32_MAX);
  for (std::size_t k = 0; k < figure.levels[0].size(); k += 3) {
    const auto corners = std::span(figure.levels[0]).subspan(k, 3);
    std::array<std::uint32_t, 3> face{};
    std::ranges::partial_sort_copy(corners, face);
    if (!faces.insert(face).second) continue;
    for (const std::uint32_t vertex : corners) {
      if (renumbered[vertex] == UINT32_MAX) {
        renumbered[vertex] = finest.paints.size();
        finest.paints.push_back(figure.paints[vertex]);
        for (std::size_t pose = 0; pose < figure.poses.size(); ++pose) {
          finest.poses[pose].push_back(figure.poses[pose][vertex]);
        }
      }
      finest.levels[0].push_back(renumbered[vertex]);
    }
  }
  return finest;
}

Figure make_ball() {
  Shell shell = shell_of(render::tessellate({.radius = 0.5}, 4));
  return {.paints = std::vector(shell.vertices.size(), Figure::Paint{.tint = 255}),
          .poses = {shell.vertices},
          .levels = {std::move(shell.corners)}};
}

}  // namespace shoal::core
