#include "render/lighting.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>

namespace shoal::core::render {
namespace {

/// Light that is `above` on a surface that faces `up`, and `below` on one that faces away.
mat4 ambient_between(vec3 above, vec3 below, vec3 up) {
  const vec4 slope((above - below) / 2.0F, 0);
  return {up.x * slope, up.y * slope, up.z * slope, vec4((above + below) / 2.0F, 0)};
}

vec3 color_or(const Look& look, vec3 usual) {
  return look.color ? to_glm(to_light(*look.color)) : usual;
}

/// From noon to sunset, as the sun comes down.
void light_sky(Light& light, const Look& look, vec3 up) {
  const float day = glm::smoothstep(0.02F, 0.5F, dot(light.sun, up));
  const auto at_hour = [&](vec3 sunset, vec3 noon) { return mix(sunset, noon, day); };
  light.zenith = color_or(look, at_hour({0.05, 0.11, 0.3}, {0.06, 0.22, 0.66}));
  light.horizon = at_hour({0.6, 0.42, 0.42}, {0.56, 0.7, 0.86});
  light.sun_haze = at_hour({1.1, 0.38, 0.02}, {0.24, 0.2, 0.1});
  light.sunlight = at_hour({1.15, 0.56, 0.24}, {0.96, 0.88, 0.74}) *
                   glm::smoothstep(-0.1F, 0.0F, dot(light.sun, up));
  light.ambient = ambient_between(0.3F * light.zenith + 0.36F * light.horizon + 0.04F,
                                  0.2F * light.sunlight + 0.14F * light.horizon, up);
}

void light_water(Light& light, const Look& look, vec3 up) {
  light.horizon = color_or(look, {0.008, 0.15, 0.32});
  light.zenith = 1.7F * light.horizon + vec3(0.08, 0.3, 0.2);
  light.sun_haze = {0.16, 0.26, 0.2};
  light.sunlight = {1.0, 1.02, 0.92};
  light.ambient = ambient_between(0.5F * light.zenith + 0.2F, 0.6F * light.horizon + 0.08F, up);
}

void light_dark(Light& light, const Look& look, vec3 up) {
  light.zenith = light.horizon = color_or(look, {0.004, 0.006, 0.016});
  light.sunlight = vec3(0.75);
  light.ambient = ambient_between({0.4, 0.42, 0.48}, {0.16, 0.17, 0.22}, up);
}

/// The peak of an HDR picture becomes the sun. The rest gives the ambient light, as spherical
/// harmonics of the first order (Ramamoorthi and Hanrahan 2001).
void light_panorama(Light& light, const Look& look, const Panorama& sky) {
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
  light.zenith = light.horizon = to_glm(horizon);
  for (int k = 0; k < 4; ++k) light.ambient[k] = vec4(to_glm(ambient[k]), 0);
  if (sky.is_hdr) light.sunlight = to_glm(sunlight);
  if (!look.sun && length(to_sun) > 0) light.sun = to_glm((1 / length(to_sun)) * to_sun);
}

/// Looks from the sun. Its depth reaches well beyond `shaded`, for what casts shadows into it.
void fit_shadows(Light& light, const Extent& shaded, int side) {
  const Point sun(light.sun);
  const Point across = scalar::Algebra().level_side(sun, {0, 1, 0});
  const std::array<Point, 3> axes = {across, cross(across, sun), sun};
  light.to_shadow = mat4(1);
  for (int row = 0; row < 3; ++row) {
    const double width = row == 2 ? 8 * length(shaded.size()) : dot(abs(axes[row]), shaded.size());
    const Point scaled = ((row == 2 ? 1 : 1.96) / width) * axes[row];
    for (int axis = 0; axis < 3; ++axis) light.to_shadow[axis][row] = static_cast<float>(scaled[axis]);
    light.to_shadow[3][row] = static_cast<float>((row == 2 ? 0.5 : 0) - dot(scaled, shaded.center()));
  }
  light.shadow_texel = static_cast<float>(length(shaded.size()) / side);
}

}  // namespace

Light light_of(const Scenery& scenery, const World& world, const Extent& shaded, int shadow_side) {
  const Look& look = scenery.look;
  const bool is_flat = world.dimensions == 2;
  const bool is_underwater = look.style == Style::kUnderwater;
  const vec3 up = to_glm(scalar::Algebra().sky_of(world.dimensions));
  const Point usual_sun = is_flat ? Point(-0.3, 0.4, 0.86)
                                  : (is_underwater ? Point(-0.25, 1, -0.2) : Point(-0.55, 0.72, 0.42));
  Light light{.sun = normalize(to_glm(look.sun.value_or(usual_sun))),
              .clouds = static_cast<float>(look.clouds),
              .glow = static_cast<float>(look.glow),
              .exposure = static_cast<float>(look.exposure),
              .surface = static_cast<float>(world.high.y)};
  constexpr std::array kLighters = {light_sky, light_water, light_dark};  // by style
  kLighters[static_cast<std::size_t>(look.style)](light, look, up);
  if (scenery.sky) light_panorama(light, look, *scenery.sky);

  constexpr std::array kDiagonalsSeen = {30.0, 1.7, 2.6};  // by style
  const double visibility = look.visibility.value_or(
      kDiagonalsSeen[static_cast<std::size_t>(look.style)] * length(world.size));
  light.murk = static_cast<float>(-std::log(0.05) / visibility) *
               (is_underwater ? vec3(1.35, 1, 0.92) : vec3(1));
  fit_shadows(light, shaded, shadow_side);
  return light;
}

}  // namespace shoal::core::render
