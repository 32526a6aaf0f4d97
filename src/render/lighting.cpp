#include "render/lighting.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>

#include "visual/palette.hpp"

namespace shoal::render {
namespace {

/// Hemisphere lighting: `above` on a surface that faces `up`, and `below` on one that faces away.
mat4 hemisphere_ambient(vec3 above, vec3 below, vec3 up) {
  const vec4 slope((above - below) / 2.0F, 0);
  return {up.x * slope, up.y * slope, up.z * slope, vec4((above + below) / 2.0F, 0)};
}

/// Radiance above a threshold in an HDR panorama becomes the sun. The rest is projected onto
/// first-order spherical harmonics for the ambient light (Ramamoorthi and Hanrahan 2001).
void light_panorama(SceneConstants& constants, const LookConfig& look,
                    const visual::Panorama& sky) {
  constexpr double kPi = std::numbers::pi;
  constexpr double kMaxSkyLuminance = 4;
  Vec3d sunlight;
  Vec3d to_sun;
  Vec3d horizon;
  std::array<Vec3d, 4> ambient;
  for (int row = 0; row < sky.height; ++row) {
    const double v = (row + 0.5) / sky.height;
    const double solid_angle = 2 * kPi * kPi * std::sin(kPi * v) / sky.width / sky.height;
    for (int column = 0; column < sky.width; ++column) {
      const Vec3d direction = visual::Panorama::direction((column + 0.5) / sky.width, v);
      const Vec3d radiance =
          to_vec3d(sky.radiance[static_cast<std::size_t>(row) * sky.width + column]);
      const Vec3d clamped =
          std::min(1.0, kMaxSkyLuminance / (luminance(radiance) + 1e-9)) * radiance;
      sunlight = sunlight + (solid_angle / kPi) * (radiance - clamped);
      to_sun = to_sun + (solid_angle * luminance(radiance - clamped)) * direction;
      for (int axis = 0; axis < 3; ++axis) {
        ambient[axis] = ambient[axis] + (solid_angle * direction[axis] / (2 * kPi)) * clamped;
      }
      ambient[3] = ambient[3] + (solid_angle / (4 * kPi)) * clamped;
      if (row == (sky.height - 1) / 2) horizon = horizon + (1.0 / sky.width) * clamped;
    }
  }
  constants.zenith = constants.horizon = to_glm(horizon);
  for (int k = 0; k < 4; ++k) constants.ambient[k] = vec4(to_glm(ambient[k]), 0);
  if (sky.is_hdr) constants.sunlight = to_glm(sunlight);
  if (!look.sun && length(to_sun) > 0) constants.sun = to_glm((1 / length(to_sun)) * to_sun);
}

}  // namespace

SceneConstants compute_lighting(const visual::RenderAssets& assets, const World& world) {
  const LookConfig& look = assets.look;
  const bool is_underwater = look.style == Style::kUnderwater;
  const vec3 up = to_glm(scalar::Algebra().up_axis(world.dimensions));
  const visual::Palette palette = visual::palette_of(look, world);
  SceneConstants constants{.sun = to_glm(palette.sun),
                           .clouds = static_cast<float>(look.clouds),
                           .glow = static_cast<float>(look.glow),
                           .world_diagonal = static_cast<float>(length(world.size)),
                           .exposure = static_cast<float>(look.exposure),
                           .has_spotlight = assets.has_spotlight ? 1.0F : 0.0F,
                           .box_low = to_glm(world.low),
                           .is_bounded = world.boundary == Boundary::kOpen ? 0.0F : 1.0F,
                           .box_high = to_glm(world.high),
                           .wraps = world.boundary == Boundary::kWrap ? 1.0F : 0.0F,
                           .silver = static_cast<float>(look.silver),
                           .shade = static_cast<float>(look.shade),
                           .specks = static_cast<float>(look.specks),
                           .ripples = static_cast<float>(look.ripples)};
  constants.zenith = to_glm(palette.zenith);
  constants.horizon = to_glm(palette.horizon);
  constants.sun_haze = to_glm(palette.sun_haze);
  constants.sunlight = to_glm(palette.sunlight);
  constants.ambient =
      hemisphere_ambient(to_glm(palette.ambient_above), to_glm(palette.ambient_below), up);
  if (assets.sky) light_panorama(constants, look, *assets.sky);

  if (assets.has_spotlight) {  // dim the daylight so that the spotlight shows
    constants.sunlight *= 0.55F;
    constants.ambient *= 0.65F;
  }
  constants.extinction = static_cast<float>(-std::log(0.05) / palette.visibility) *
                         (is_underwater ? vec3(1.35, 1, 0.92) : vec3(1));
  return constants;
}

}  // namespace shoal::render
