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

/// The angles of a spread wing, in turns.
struct Stroke {
  double arm;
  double hand;  ///< relative to the arm
  double fold;  ///< how far the hand is swept back, from 0 to 1
  double twist;
};

/// A beat starts at the top. The hand lags the arm, and folds back on the upstroke. In a glide the
/// wings are arched, and flex a little.
Stroke stroke_at(Moment moment) {
  const double phase = moment.phase;
  if (moment.clip == kGlideClip)
    return {0.036 + 0.006 * cos_turns(phase), -0.058 + 0.008 * sin_turns(phase), 0.3, 0};
  return {0.028 + 0.1 * cos_turns(phase), -0.03 + 0.085 * cos_turns(phase - 0.19),
          std::pow(0.5 - 0.5 * sin_turns(phase + 0.03), 2), sin_turns(phase)};
}

bool stands(Moment moment) { return moment.clip == kRestClip || moment.clip == kWalkClip; }

/// A point on the left wing. `out` is the fraction of the span, and `back` that of the chord.
Vec3d spread_wing_at(double out, double back, const Stroke& stroke) {
  const auto [arm_turns, hand_turns, fold, pitch] = stroke;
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
  const double twist = back * (0.35 * out * pitch - 0.14);
  const Vec3d lift(-sin_turns(turns), cos_turns(turns), 0);
  return spar + Vec3d(0, 0, leading - chord * back) + chord * (camber + twist) * lift;
}

/// The same for a wing that lies along the flank, with its tip over the tail.
Vec3d folded_wing_at(double out, double back) {
  const double z = 0.2 - 0.76 * out - 0.05 * back * (1 - out);
  const double girth = z > 0.05
                           ? 0.095 - 1.15 * (z - 0.05) * (z - 0.05)
                           : 0.095 - 0.052 * eased(-z, -0.05, 0.34) - 0.018 * eased(-z, 0.3, 0.56);
  const double width = (0.25 + 0.75 * eased(out, -0.1, 0.2)) * (1 - eased(out, 0.25, 1.15));
  const double turns = 0.165 - 0.09 * out + 0.3 * width * (0.5 - back);
  return {girth * sin_turns(turns), 0.012 * out + girth * cos_turns(turns), z};
}

Vec3d pitched(const Vec3d& point, const Vec3d& pivot, double turns) {
  return pivot + Quaternion::from_degrees({-360 * turns, 0, 0}).rotate(point - pivot);
}

/// The trunk of a bird that stands is tilted up, and sways as it walks.
Vec3d trunk_at(const Vec3d& point, Moment moment) {
  if (!stands(moment)) return point;
  const double sway = moment.clip == kWalkClip ? 0.012 * sin_turns(moment.phase) : 0;
  return pitched(point, {}, 0.04) + Vec3d(sway, 0, 0);
}

/// It also closes its tail and raises its head. At rest it looks to each side in turn.
Vec3d body_at(Vec3d point, Moment moment) {
  if (!stands(moment)) return point;
  const double phase = moment.phase;
  const double look = eased(phase, 0.1, 0.17) - eased(phase, 0.33, 0.4) -
                      0.7 * (eased(phase, 0.6, 0.67) - eased(phase, 0.8, 0.87));
  const bool walks = moment.clip == kWalkClip;
  const double head = eased(point.z, 0.14, 0.31);
  const Vec3d neck(0, 0.03, 0.31);
  point.x *= 1 - 0.55 * eased(-point.z, 0.2, 0.47);
  const Vec3d turned =
      neck + Quaternion::from_degrees({16, walks ? 0 : 55 * look, 0}).rotate(point - neck);
  const Vec3d raised(0, 0.095, -0.065 + (walks ? 0.025 * sin_turns(2 * phase) : 0));
  return trunk_at(point + head * (turned + raised - point), moment);
}

/// The hip, the ankle, the heel and the toes. In flight they trail under the tail.
std::vector<Vec3d> leg_at(Moment moment, double side) {
  if (!stands(moment))
    return {
        {0.03, -0.06, -0.06}, {0.025, -0.048, -0.17}, {0.02, -0.028, -0.27}, {0.02, -0.02, -0.33}};
  const Vec3d step =
      moment.clip == kWalkClip ? footstep(moment.phase + 0.25 * (1 + side), 0.05) : Vec3d();
  const Vec3d heel = Vec3d(0.036, -0.245, -0.01) + step;
  return {{0.034, -0.06, -0.01},
          Vec3d(0.036, -0.15, -0.035) + 0.5 * step,
          heel,
          heel + Vec3d(0.006, -0.004, 0.07)};
}

void add_wings(BodyBuilder& builder, std::size_t lod, bool folds) {
  const std::array<std::vector<double>, AnimatedMesh::kLodCount> outs = {
      evenly_spaced(2 * kFeathers), {0, 0.25, 0.45, 0.68, 0.86, 1}, {0, 0.55, 1}};
  const std::vector<double> backs =
      lod == 0 ? std::vector{0.0, 0.25, 0.5, 0.6, 1.0} : evenly_spaced(folds && lod == 1 ? 3 : 1);
  const auto is_gap = [&](double out) {
    return lod == 0 && std::lround(2 * kFeathers * out) % 2 == 1;
  };
  const auto attributes = [&](double out, double back) {
    const double quills = lod == 0 && back > 0.5 ? (is_gap(out) ? 0.4 : 0.15) : 0;
    return shaded_tint(std::max(-0.1 - quills - 0.8 * eased(out, 0.62, 0.95), -0.93));
  };
  for (const double side : {1.0, -1.0}) {
    const auto position = [&](double out, double back, Moment moment) {
      back = back == 1 && is_gap(out) ? 0.92 : back;
      return Vec3d(side, 1, 1) * (stands(moment) ? folded_wing_at(out, back)
                                                 : spread_wing_at(out, back, stroke_at(moment)));
    };
    builder.add_patch(outs[lod], backs, position, attributes);
  }
}

}  // namespace

AnimatedMesh make_bird(ClipSet clips) {
  const std::array<std::vector<double>, AnimatedMesh::kLodCount> rows = {
      evenly_spaced(18, 9), {0, 1.2, 2.8, 5.3, 7, 9}, {0, 5, 9}};
  constexpr std::array kSides = {12, 5, 4};
  constexpr Color kHorn{232, 170, 50};
  const bool has_legs = clips[kRestClip] || clips[kWalkClip];
  BodyBuilder builder(16);
  if (clips[kGlideClip]) builder.add_clip(kGlideClip, 4, 1.7);
  if (clips[kRestClip]) builder.add_clip(kRestClip, 32, 7);
  if (clips[kWalkClip]) builder.add_clip(kWalkClip, 16, 0);
  for (std::size_t lod = 0; lod < AnimatedMesh::kLodCount; ++lod) {
    const auto attributes = [&](double z, double height) {
      if (z > 0.41 && lod < 2) return AnimatedMesh::VertexAttributes{kHorn};
      return shaded_tint(height < 0 ? 0.1 * height * height : 0);
    };
    builder.start_lod(lod);
    builder.set_deformation(body_at);
    builder.add_body(kSections, rows[lod], kSides[lod], attributes);
    builder.add_fin(kTail, -0.1);
    if (lod == 0) builder.add_eyes({0.04, 0.054, 0.358}, 0.011, {40, 30, 20});
    builder.set_deformation(trunk_at);
    add_wings(builder, lod, has_legs);
    builder.set_deformation(nullptr);
    if (has_legs && lod < 2)
      builder.add_limbs(leg_at, std::array{0.014, 0.007, 0.007, 0.009}, {1, 0, 0}, lod == 0 ? 5 : 3,
                        {kHorn});
  }
  AnimatedMesh mesh = builder.finish();
  mesh.gloss = 0.08;
  return mesh;
}

}  // namespace shoal::visual
