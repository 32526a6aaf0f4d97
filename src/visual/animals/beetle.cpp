#include <array>

#include "core/base/math/portable_math.hpp"
#include "visual/animals/animals.hpp"
#include "visual/animals/body_builder.hpp"

namespace shoal::visual {
namespace {

constexpr std::array<CrossSection, 7> kWingCases = {{{0.14, 0.01, 0, 0},
                                                     {0.125, 0.01, 0.15, 0.085},
                                                     {0.03, 0.02, 0.205, 0.13},
                                                     {-0.15, 0.02, 0.225, 0.145},
                                                     {-0.33, 0.005, 0.19, 0.12},
                                                     {-0.46, -0.02, 0.1, 0.06},
                                                     {-0.5, -0.035, 0, 0}}};
constexpr std::array<CrossSection, 5> kThorax = {{{0.335, 0, 0, 0},
                                                  {0.315, 0, 0.1, 0.06},
                                                  {0.23, 0.01, 0.16, 0.095},
                                                  {0.135, 0.01, 0.15, 0.085},
                                                  {0.11, 0.01, 0, 0}}};
constexpr std::array<CrossSection, 4> kHead = {{{0.46, -0.025, 0, 0},
                                                {0.42, -0.015, 0.065, 0.04},
                                                {0.34, -0.005, 0.08, 0.052},
                                                {0.28, 0, 0, 0}}};
constexpr AnimatedMesh::VertexAttributes kChitin{{26, 20, 18}, 25};

/// A tripod gait: the middle leg of each side steps with the front and hind legs of the other.
std::vector<Vec3d> beetle_leg_at(int pair, Moment moment, double side) {
  constexpr std::array kHips = {0.22, 0.04, -0.1};
  constexpr std::array kFeet = {0.35, -0.02, -0.35};
  const Vec3d hip(0.09, -0.05, kHips[pair]);
  const Vec3d foot = Vec3d(pair == 1 ? 0.44 : 0.36, -0.19, kFeet[pair]) +
                     footstep(moment.phase + 0.5 * pair + 0.25 * (1 + side), 0.07);
  const Vec3d reach = foot - hip;
  return {hip, hip + Vec3d(0.6 * reach.x, 0.07 + 0.3 * (foot.y + 0.19), 0.5 * reach.z),
          foot - Vec3d(0.2 * reach.x, -0.025, 0.18 * reach.z), foot};
}

std::vector<Vec3d> antenna_at(Moment moment, double side) {
  const double wave = 0.03 * portable::sin_turns(moment.phase + 0.2 * side);
  return {{0.045, 0.01, 0.41}, {0.11, 0.05, 0.47}, {0.2 + wave, 0.05 - wave, 0.5}};
}

}  // namespace

AnimatedMesh make_beetle() {
  constexpr std::array kSides = {20, 8, 4};
  constexpr std::array kRows = {12, 5, 2};
  BodyBuilder builder(16);
  for (std::size_t lod = 0; lod < AnimatedMesh::kLodCount; ++lod) {
    const auto wing_cases = [&](double /*z*/, double height) {
      const bool is_seam = lod == 0 && height > 0.99;
      return height < -0.35 ? kChitin : shaded_tint(is_seam ? -0.85 : -0.3 * (1 - height));
    };
    builder.start_lod(lod);
    builder.add_body(kWingCases, evenly_spaced(kRows[lod] + 1, 6), kSides[lod], wing_cases);
    builder.add_body(
        kThorax, evenly_spaced(kRows[lod] / 2 + 1, 4), kSides[lod],
        [](double, double height) { return height < -0.35 ? kChitin : shaded_tint(-0.55); });
    if (lod == 2) continue;
    builder.add_body(kHead, evenly_spaced(3, 3), kSides[lod] / 2,
                     [](double, double) { return kChitin; });
    for (int pair = 0; pair < 3; ++pair) {
      builder.add_limbs(std::bind_front(beetle_leg_at, pair), std::array{0.026, 0.02, 0.012, 0.007},
                        {0, 0, 1}, lod == 0 ? 5 : 3, kChitin);
    }
    if (lod == 0)
      builder.add_limbs(antenna_at, std::array{0.008, 0.007, 0.012}, {0, 1, 0}, 3, kChitin);
  }
  AnimatedMesh mesh = builder.finish();
  mesh.gloss = 0.9;
  return mesh;
}

}  // namespace shoal::visual
