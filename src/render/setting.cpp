#include "render/setting.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>

namespace shoal::core::render {
namespace {

/// Hemisphere lighting: `above` on a surface that faces `up`, and `below` on one that faces away.
mat4 ambient_between(vec3 above, vec3 below, vec3 up) {
  const vec4 slope((above - below) / 2.0F, 0);
  return {up.x * slope, up.y * slope, up.z * slope, vec4((above + below) / 2.0F, 0)};
}

vec3 color_or(const Look& look, vec3 usual) {
  return look.background ? to_glm(to_light(*look.background)) : usual;
}

/// Blends from noon to sunset colors by the sun's elevation.
void light_sky(Setting& setting, const Look& look, vec3 up) {
  const float day = glm::smoothstep(0.05F, 0.5F, dot(setting.sun, up));
  const auto at_hour = [&](vec3 sunset, vec3 noon) { return mix(sunset, noon, day); };
  setting.zenith = color_or(look, at_hour({0.015, 0.07, 0.24}, {0.035, 0.2, 0.62}));
  setting.horizon = at_hour({0.42, 0.33, 0.34}, {0.52, 0.69, 0.86});
  setting.sun_haze = at_hour({1.05, 0.4, 0.0}, {0.15, 0.18, 0.1});
  setting.sunlight = at_hour({1.3, 0.68, 0.28}, {0.96, 0.88, 0.74}) *
                     glm::smoothstep(-0.1F, 0.0F, dot(setting.sun, up));
  setting.ambient = ambient_between(0.3F * setting.zenith + 0.36F * setting.horizon + 0.04F,
                                    0.2F * setting.sunlight + 0.14F * setting.horizon, up);
}

void light_water(Setting& setting, const Look& look, vec3 up) {
  setting.horizon = color_or(look, {0.004, 0.105, 0.26});
  setting.zenith = 1.7F * setting.horizon + vec3(0.06, 0.36, 0.28);
  setting.sun_haze = {0.16, 0.26, 0.2};
  setting.sunlight = {1.05, 1.04, 0.92};
  // Water scatters so much that the flanks of a fish are nearly as bright as its back.
  setting.ambient =
      ambient_between(0.3F * setting.zenith + 0.52F, 0.5F * setting.horizon + 0.16F, up);
}

void light_dark(Setting& setting, const Look& look, vec3 up) {
  setting.horizon = color_or(look, {0.004, 0.006, 0.016});
  setting.zenith = color_or(look, 0.4F * setting.horizon);
  setting.sunlight = vec3(0.75);
  setting.ambient = ambient_between({0.4, 0.42, 0.48}, {0.16, 0.17, 0.22}, up);
}

/// Radiance above a threshold in an HDR panorama becomes the sun. The rest is projected onto
/// first-order spherical harmonics for the ambient light (Ramamoorthi and Hanrahan 2001).
void light_panorama(Setting& setting, const Look& look, const Panorama& sky) {
  constexpr double kPi = std::numbers::pi;
  constexpr double kBrightestSky = 4;
  Point sunlight;
  Point to_sun;
  Point horizon;
  std::array<Point, 4> ambient;
  for (int row = 0; row < sky.height; ++row) {
    const double v = (row + 0.5) / sky.height;
    const double solid_angle = 2 * kPi * kPi * std::sin(kPi * v) / sky.width / sky.height;
    for (int column = 0; column < sky.width; ++column) {
      const Point way = Panorama::direction((column + 0.5) / sky.width, v);
      const Point whole = to_point(sky.light[static_cast<std::size_t>(row) * sky.width + column]);
      const Point dim = std::min(1.0, kBrightestSky / (luminance(whole) + 1e-9)) * whole;
      sunlight = sunlight + (solid_angle / kPi) * (whole - dim);
      to_sun = to_sun + (solid_angle * luminance(whole - dim)) * way;
      for (int axis = 0; axis < 3; ++axis) {
        ambient[axis] = ambient[axis] + (solid_angle * way[axis] / (2 * kPi)) * dim;
      }
      ambient[3] = ambient[3] + (solid_angle / (4 * kPi)) * dim;
      if (row == (sky.height - 1) / 2) horizon = horizon + (1.0 / sky.width) * dim;
    }
  }
  setting.zenith = setting.horizon = to_glm(horizon);
  for (int k = 0; k < 4; ++k) setting.ambient[k] = vec4(to_glm(ambient[k]), 0);
  if (sky.is_hdr) setting.sunlight = to_glm(sunlight);
  if (!look.sun && length(to_sun) > 0) setting.sun = to_glm((1 / length(to_sun)) * to_sun);
}

}  // namespace

Setting setting_of(const Scenery& scenery, const World& world) {
  const Look& look = scenery.look;
  const bool is_flat = world.dimensions == 2;
  const bool is_underwater = look.style == Style::kUnderwater;
  const vec3 up = to_glm(scalar::Algebra().sky_of(world.dimensions));
  const Point usual_sun = is_flat
                              ? Point(-0.3, 0.4, 0.86)
                              : (is_underwater ? Point(-0.3, 1, 0.1) : Point(-0.55, 0.72, 0.42));
  Setting setting{.sun = normalize(to_glm(look.sun.value_or(usual_sun))),
                  .clouds = static_cast<float>(look.clouds),
                  .glow = static_cast<float>(look.glow),
                  .reach = static_cast<float>(length(world.size)),
                  .exposure = static_cast<float>(look.exposure),
                  .has_lamp = scenery.has_lamp ? 1.0F : 0.0F,
                  .box_low = to_glm(world.low),
                  .has_edges = world.boundary == Boundary::kOpen ? 0.0F : 1.0F,
                  .box_high = to_glm(world.high),
                  .wraps = world.boundary == Boundary::kWrap ? 1.0F : 0.0F};
  constexpr std::array kLighters = {light_sky, light_water, light_dark};  // by style
  kLighters[static_cast<std::size_t>(look.style)](setting, look, up);
  if (scenery.sky) light_panorama(setting, look, *scenery.sky);

  if (scenery.has_lamp) {  // dim the daylight so that the spotlight shows
    setting.sunlight *= 0.55F;
    setting.ambient *= 0.65F;
  }
  constexpr std::array kDiagonalsSeen = {30.0, 1.7, 4.0};  // by style
  const double visibility = look.visibility.value_or(
      kDiagonalsSeen[static_cast<std::size_t>(look.style)] * length(world.size));
  setting.murk = static_cast<float>(-std::log(0.05) / visibility) *
                 (is_underwater ? vec3(1.35, 1, 0.92) : vec3(1));
  return setting;
}

}  // namespace shoal::core::render
