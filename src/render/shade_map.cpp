#include "render/shade_map.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace shoal::render {
namespace {

constexpr auto kSide = static_cast<float>(SHADE_SIZE);
/// Light that scatters in the water spreads a shadow by this many cells.
constexpr float kSoftness = 1.6F;

/// A school is never black, as its fish also reflect light.
float shade_at(float optical_depth) { return 0.9F * optical_depth / (optical_depth + 0.55F); }

}  // namespace

ShadeMap::ShadeMap(const RenderContext& context, gpu::CommandList& commands)
    : strength_(context.constants.shade) {
  const int side = strength_ > 0 ? SHADE_SIZE : 1;
  image_ = {context.device, {gpu::Format::kRgba8Unorm, side, side, 1, 1, gpu::Sampling::kPanorama}};
  std::ranges::fill(commands.stage(image_), 0);
}

float ShadeMap::add_caster(vec2 center, float radius, float height) {
  const float reach = std::min(std::hypot(1.5F * radius, kSoftness), 0.1F * kSide);
  // The border stays clear, as all beyond the map reads it.
  const auto inside = [](float cell) {
    return static_cast<int>(std::clamp(cell + 0.5F, 1.0F, kSide - 1));
  };
  const float peak = 2 * strength_ * std::min(radius * radius / (reach * reach), 0.5F);
  vec2 before(0, 1e-9F);
  for (int y = inside(center.y - reach); y < inside(center.y + reach); ++y) {
    for (int x = inside(center.x - reach); x < inside(center.x + reach); ++x) {
      const vec2 offset = (vec2(x, y) + 0.5F - center) / reach;
      const float weight = std::max(1 - dot(offset, offset), 0.0F);
      vec2& cell = cells_[y * SHADE_SIZE + x];
      before += weight * vec2(cell.x, 1);
      cell += peak * weight * vec2(1, height);
    }
  }
  return before.x / before.y;
}

void ShadeMap::prepare(gpu::CommandList& commands, const Frame& frame, const ViewUniforms& view,
                       const visual::AgentLooks& looks, std::span<const SpeciesShading> shadings) {
  if (strength_ == 0) return;
  const auto to_map = [&](std::size_t i) {
    return vec3(view.to_shadow * vec4(to_glm(frame.position[i]), 1));
  };
  std::vector<std::pair<float, std::uint32_t>> from_sun;
  for (std::uint32_t i = 0; i < frame.size(); ++i) {
    if (shadings[frame.species[i]].mesh >= 0) from_sun.emplace_back(-to_map(i).z, i);
  }
  std::ranges::sort(from_sun);

  const mat4 rows = transpose(view.to_shadow);
  const float cells_per_meter =
      0.5F * kSide * std::sqrt(length(vec3(rows[0])) * length(vec3(rows[1])));
  cells_.assign(static_cast<std::size_t>(SHADE_SIZE) * SHADE_SIZE, vec2(0));
  shades_.assign(frame.size(), 0);
  for (const auto& [depth, i] : from_sun) {
    const SpeciesId species = frame.species[i];
    const float radius =
        shadings[species].impostor_radius * looks.length(species, frame.id[i]) * frame.scale_of(i);
    const float height =
        std::clamp(dot(view.shade_height, vec4(to_glm(frame.position[i]), 1)), 0.0F, 1.0F);
    shades_[i] = shade_at(
        add_caster(0.5F * kSide * (vec2(to_map(i)) + 1.0F), cells_per_meter * radius, height));
  }

  std::uint8_t* texel = commands.stage(image_).data();
  for (const vec2 cell : cells_) {
    const uint packed =
        cell.x > 0 ? packUnorm4x8(shade_at(cell.x) * vec4(1, cell.y / cell.x, 0, 0)) : 0;
    std::memcpy(std::exchange(texel, texel + sizeof packed), &packed, sizeof packed);
  }
}

}  // namespace shoal::render
