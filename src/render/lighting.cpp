#include "render/lighting.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>

namespace shoal::render {
namespace {

/// Hemisphere lighting: `above` on a surface that faces `up`, and `below` on one that faces away.
mat4 hemisphere_ambient(vec3 above, vec3 below, vec3 up) {
  const vec4 slope((above - below) / 2.0F, 0);
  return {up.x * slope, up.y * slope, up.z * slope, vec4((above + below) / 2.0F, 0)};
}

vec3 background_or(const LookConfig& look, vec3 fallback) {
  return look.background ? to_glm(to_linear(*look.background)) : fallback;
}

/// Blends from noon to sunset colors by the sun's elevation.
void light_sky(SceneConstants& constants, const LookConfig& look, vec3 up) {
  const float day = glm::smoothstep(0.05F, 0.5F, dot(constants.sun, up));
  const auto by_elevation = [&](vec3 sunset, vec3 noon) { return mix(sunset, noon, day); };
  constants.zenith = background_or(look, by_elevation({0.015, 0.07, 0.24}, {0.035, 0.2, 0.62}));
  constants.horizon = by_elevation({0.42, 0.33, 0.34}, {0.52, 0.69, 0.86});
  constants.sun_haze = by_elevation({1.05, 0.4, 0.0}, {0.15, 0.18, 0.1});
  constants.sunlight = by_elevation({1.3, 0.68, 0.28}, {0.96, 0.88, 0.74}) *
                       glm::smoothstep(-0.1F, 0.0F, dot(constants.sun, up));
  constants.ambient =
      hemisphere_ambient(0.3F * constants.zenith + 0.36F * constants.horizon + 0.04F,
                         0.2F * constants.sunlight + 0.14F * constants.horizon, up);
}

void light_water(SceneConstants& constants, const LookConfig& look, vec3 up) {
  constants.horizon = background_or(look, {0.004, 0.105, 0.26});
  constants.zenith = 1.7F * constants.horizon + vec3(0.06, 0.36, 0.28);
  constants.sun_haze = {0.16, 0.26, 0.2};
  constants.sunlight = {1.05, 1.04, 0.92};
  // Water scatters so much that the flanks of a fish are nearly as bright as its back.
  constants.ambient =
      hemisphere_ambient(0.3F * constants.zenith + 0.52F, 0.5F * constants.horizon + 0.16F, up);
}

void light_dark(SceneConstants& constants, const LookConfig& look, vec3 up) {
  constants.horizon = background_or(look, {0.004, 0.006, 0.016});
  constants.zenith = background_or(look, 0.4F * constants.horizon);
  constants.sunlight = vec3(0.75);
  constants.ambient = hemisphere_ambient({0.4, 0.42, 0.48}, {0.16, 0.17, 0.22}, up);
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
  const bool is_2d = world.dimensions == 2;
  const bool is_underwater = look.style == Style::kUnderwater;
  const vec3 up = to_glm(scalar::Algebra().up_axis(world.dimensions));
  const Vec3d default_sun = is_2d
                                ? Vec3d(-0.3, 0.4, 0.86)
                                : (is_underwater ? Vec3d(-0.3, 1, 0.1) : Vec3d(-0.55, 0.72, 0.42));
  SceneConstants constants{.sun = normalize(to_glm(look.sun.value_or(default_sun))),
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
  constexpr std::array kLightingByStyle = {light_sky, light_water, light_dark};  // by style
  kLightingByStyle[static_cast<std::size_t>(look.style)](constants, look, up);
  if (assets.sky) light_panorama(constants, look, *assets.sky);

  if (assets.has_spotlight) {  // dim the daylight so that the spotlight shows
    constants.sunlight *= 0.55F;
    constants.ambient *= 0.65F;
  }
  constexpr std::array kVisibilityInDiagonals = {30.0, 1.7, 4.0};  // by style
  const double visibility = look.visibility.value_or(
      kVisibilityInDiagonals[static_cast<std::size_t>(look.style)] * length(world.size));
  constants.extinction = static_cast<float>(-std::log(0.05) / visibility) *
                         (is_underwater ? vec3(1.35, 1, 0.92) : vec3(1));
  return constants;
}

}  // namespace shoal::render
