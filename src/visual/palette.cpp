#include "visual/palette.hpp"

#include <algorithm>

namespace shoal::visual {
namespace {

Vec3d background_or(const LookConfig& look, const Vec3d& fallback) {
  return look.background ? to_linear(*look.background) : fallback;
}

/// Blends from noon to sunset colors by the sun's elevation.
void light_sky(Palette& palette, const LookConfig& look, const Vec3d& up) {
  const auto sun_between = [&](double low, double high) {
    return scalar::Algebra().cubic_ease(
        std::clamp((dot(palette.sun, up) - low) / (high - low), 0.0, 1.0));
  };
  const auto by_elevation = [&](const Vec3d& sunset, const Vec3d& noon) {
    return sunset + sun_between(0.05, 0.5) * (noon - sunset);
  };
  palette.zenith = background_or(look, by_elevation({0.015, 0.07, 0.24}, {0.035, 0.2, 0.62}));
  palette.horizon = by_elevation({0.42, 0.33, 0.34}, {0.52, 0.69, 0.86});
  palette.sun_haze = by_elevation({1.05, 0.4, 0.0}, {0.15, 0.18, 0.1});
  palette.sunlight = sun_between(-0.1, 0) * by_elevation({1.3, 0.68, 0.28}, {0.96, 0.88, 0.74});
  palette.ambient_above = 0.3 * palette.zenith + 0.36 * palette.horizon + Vec3d(0.04);
  palette.ambient_below = 0.2 * palette.sunlight + 0.14 * palette.horizon;
}

void light_water(Palette& palette, const LookConfig& look, const Vec3d& /*up*/) {
  palette.horizon = background_or(look, {0.004, 0.105, 0.26});
  palette.zenith = 1.7 * palette.horizon + Vec3d(0.06, 0.36, 0.28);
  palette.sun_haze = {0.16, 0.26, 0.2};
  palette.sunlight = {1.05, 1.04, 0.92};
  // Water scatters so much that the flanks of a fish are nearly as bright as its back.
  palette.ambient_above = 0.3 * palette.zenith + Vec3d(0.52);
  palette.ambient_below = 0.5 * palette.horizon + Vec3d(0.16);
}

void light_dark(Palette& palette, const LookConfig& look, const Vec3d& /*up*/) {
  palette.horizon = background_or(look, {0.004, 0.006, 0.016});
  palette.zenith = background_or(look, 0.4 * palette.horizon);
  palette.sunlight = Vec3d(0.75);
  palette.ambient_above = {0.4, 0.42, 0.48};
  palette.ambient_below = {0.16, 0.17, 0.22};
}

}  // namespace

Palette palette_of(const LookConfig& look, const World& world) {
  constexpr std::array kLightingByStyle = {light_sky, light_water, light_dark};
  constexpr std::array kVisibilityInDiagonals = {30.0, 1.7, 4.0};
  const auto style = static_cast<std::size_t>(look.style);
  const Vec3d overhead =
      look.style == Style::kUnderwater ? Vec3d(-0.3, 1, 0.1) : Vec3d(-0.55, 0.72, 0.42);
  const Vec3d sun = look.sun.value_or(world.dimensions == 2 ? Vec3d(-0.3, 0.4, 0.86) : overhead);
  Palette palette{
      .sun = (1 / length(sun)) * sun,
      .visibility = look.visibility.value_or(kVisibilityInDiagonals[style] * length(world.size))};
  kLightingByStyle[style](palette, look, scalar::Algebra().up_axis(world.dimensions));
  return palette;
}

}  // namespace shoal::visual
