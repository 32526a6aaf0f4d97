#include <algorithm>
#include <cmath>

#include "core/base/math/portable_math.hpp"
#include "visual/animals/animals.hpp"
#include "visual/animals/body_builder.hpp"

namespace shoal::visual {
namespace {

using portable::cos_turns;
using portable::sin_turns;

/// From the tip of the beak to the root of the tail.
constexpr std::array<CrossSection, 10> kSections = {{{0.5, 0.018, 0, 0},
                                                     {0.42, 0.03, 0.013, 0.016},
                                                     {0.385, 0.036, 0.036, 0.04},
                                                     {0.33, 0.036, 0.05, 0.054},
                                                     {0.25, 0.02, 0.054, 0.058},
                                                     {0.12, -0.005, 0.082, 0.085},
                                                     {-0.03, -0.008, 0.078, 0.08},
                                                     {-0.18, 0, 0.05, 0.046},
                                                     {-0.3, 0.005, 0.028, 0.015},
                                                     {-0.35, 0.005, 0, 0}}};
const Fin kTail = {{{{0.04, 0.012, -0.2}, {-0.04, 0.012, -0.2}}},
                   {{{0.125, 0, -0.47}, {0, 0.01, -0.5}, {-0.125, 0, -0.47}}}};

constexpr double kWingLength = 0.92;
constexpr double kWrist = 0.42;  ///< as a fraction of the wing's length
constexpr int kFeathers = 12;

double eased(double x, double from, double to) {
  return scalar::Algebra().cubic_ease(std::clamp((x - from) / (to - from), 0.0, 1.0));
}

/// A point on the left wing. `out` is the fraction of the span, and `back` that of the chord. The
/// stroke starts at the top. The hand lags the arm, and folds back on the upstroke.
Vec3d wing_at(double out, double back, double phase) {
  const double arm_turns = 0.028 + 0.1 * cos_turns(phase);
  const double hand_turns = -0.03 + 0.085 * cos_turns(phase - 0.19);
  const double fold = std::pow(0.5 - 0.5 * sin_turns(phase + 0.03), 2);

  constexpr int kSteps = 12;
  Vec3d spar(0.045, 0.04, 0);
  double turns = 0;
  for (int step = 0; step < kSteps; ++step) {
    const double hand = eased(out * (step + 0.5) / kSteps, kWrist - 0.1, kWrist + 0.15);
    turns = arm_turns + hand * hand_turns;
    const Vec3d direction(cos_turns(turns), sin_turns(turns), -0.5 * fold * hand);
    spar = spar + (kWingLength * out / kSteps / length(direction)) * direction;
  }

  const double hand = std::max(out - kWrist, 0.0) / (1 - kWrist);
  const double leading = 0.17 + 0.075 * eased(out, 0, kWrist) - 0.33 * hand * hand;
  const double chord = (0.3 + 0.03 * eased(out, 0, kWrist)) * (1 - std::pow(hand, 2.6));
  const double camber = 0.3 * back * (1 - back);
  const double twist = back * (0.35 * out * sin_turns(phase) - 0.14);
  const Vec3d lift(-sin_turns(turns), cos_turns(turns), 0);
  return spar + Vec3d(0, 0, leading - chord * back) + chord * (camber + twist) * lift;
}

void add_wings(BodyBuilder& builder, std::size_t lod) {
  const std::array<std::vector<double>, AnimatedMesh::kLodCount> outs = {
      evenly_spaced(2 * kFeathers), {0, 0.25, 0.45, 0.68, 0.86, 1}, {0, 0.55, 1}};
  const std::vector<double> backs =
      lod == 0 ? std::vector{0.0, 0.25, 0.5, 0.6, 1.0} : evenly_spaced(1);
  const auto is_gap = [&](double out) {
    return lod == 0 && std::lround(2 * kFeathers * out) % 2 == 1;
  };
  const auto attributes = [&](double out, double back) {
    const double quills = lod == 0 && back > 0.5 ? (is_gap(out) ? 0.4 : 0.15) : 0;
    return shaded_tint(std::max(-0.1 - quills - 0.8 * eased(out, 0.62, 0.95), -0.93));
  };
  for (const double side : {1.0, -1.0}) {
    const auto position = [&](double out, double back, double phase) {
      return Vec3d(side, 1, 1) * wing_at(out, back == 1 && is_gap(out) ? 0.92 : back, phase);
    };
    builder.add_patch(outs[lod], backs, position, attributes);
  }
}

}  // namespace

AnimatedMesh make_bird() {
  const std::array<std::vector<double>, AnimatedMesh::kLodCount> rows = {
      evenly_spaced(18, 9), {0, 1.2, 2.8, 5.3, 7, 9}, {0, 5, 9}};
  constexpr std::array kSides = {12, 5, 4};
  BodyBuilder builder(16);
  for (std::size_t lod = 0; lod < AnimatedMesh::kLodCount; ++lod) {
    const auto attributes = [&](double z, double height) {
      if (z > 0.41 && lod < 2) return AnimatedMesh::VertexAttributes{{232, 170, 50}};
      return shaded_tint(height < 0 ? 0.1 * height * height : 0);
    };
    builder.start_lod(lod);
    builder.add_body(kSections, rows[lod], kSides[lod], attributes);
    builder.add_fin(kTail, -0.1);
    add_wings(builder, lod);
    if (lod == 0) builder.add_eyes({0.04, 0.054, 0.358}, 0.011, {40, 30, 20});
  }
  AnimatedMesh mesh = builder.finish();
  mesh.gloss = 0.08;
  return mesh;
}

}  // namespace shoal::visual
