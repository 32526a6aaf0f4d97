#include <algorithm>

#include "core/behaviors/steering.hpp"

namespace shoal::core::scalar {
#define SHOAL_LAW_NAME FollowLaw
#define SHOAL_LAW_FILE "core/behaviors/follow/law.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace shoal::core::scalar

namespace shoal::core::behaviors::follow {
namespace {

using Law = scalar::FollowLaw<3>;

constexpr std::size_t kMaxPoints = 1000;
constexpr int kSegmentsPerKnot = 8;

struct FollowKeys : SteeringKeys<BehaviorKeys> {
  Key points = add({.name = "points",
                    .kinds = kPoints,
                    .default_text = "required",
                    .unit = "m",
                    .help = "The path is a smooth curve through these, in order."});
  Key closed = add({.name = "closed",
                    .kinds = kFlag,
                    .default_value = false,
                    .help = "Joins the last point to the first. Agents gather at an open end."});
  Key radius = add({.name = "radius",
                    .default_value = 1,
                    .bounds = kPositive,
                    .unit = "m",
                    .help = "Radius of the tube around the path that agents stay in.",
                    .is_layout = true});
  Key weight = add_weight(2);
};

/// The path's points, with consecutive duplicates removed.
std::vector<Vec3d> knots_of(const Table& table, int dimensions) {
  const auto& keys = keys_of<FollowKeys>();
  std::vector<Vec3d> knots;
  if (table.is_set(keys.points)) knots = table.points(keys.points, dimensions);
  const auto same = [](const Vec3d& a, const Vec3d& b) { return length(a - b) < kPositive.low; };
  knots.erase(std::unique(knots.begin(), knots.end(), same), knots.end());
  if (table.flag(keys.closed) && knots.size() > 1 && same(knots[0], knots.back())) knots.pop_back();
  if (knots.size() < 2 || knots.size() > kMaxPoints) {
    table.reject(keys.points,
                 "needs from 2 to 1,000 different points, as in [[0, 0, 0], [5, 1, 0]]");
  }
  return knots;
}

/// A centripetal Catmull-Rom spline, which makes no loops however the knots are spaced (Yuksel,
/// Schaefer and Keyser 2011).
std::vector<Vec3d> catmull_rom(std::vector<Vec3d> knots, bool closed) {
  const std::size_t n = knots.size();
  const Vec3d before = closed ? knots[n - 1] : 2.0 * knots[0] - knots[1];
  if (closed) knots.push_back(knots[0]);
  knots.push_back(closed ? knots[1] : 2.0 * knots[n - 1] - knots[n - 2]);
  knots.insert(knots.begin(), before);

  const auto interval = [&](std::size_t k) { return std::sqrt(length(knots[k + 1] - knots[k])); };
  const auto tangent = [&](std::size_t k) {
    const double in = interval(k - 1);
    const double out = interval(k);
    return (1 / (in + out)) *
           ((out / in) * (knots[k] - knots[k - 1]) + (in / out) * (knots[k + 1] - knots[k]));
  };
  std::vector<Vec3d> curve;
  for (std::size_t k = 1; k + 2 < knots.size(); ++k) {
    for (int segment = 0; segment < kSegmentsPerKnot; ++segment) {
      const double t = static_cast<double>(segment) / kSegmentsPerKnot;
      curve.push_back(knots[k] + Law().cubic_ease(t) * (knots[k + 1] - knots[k]) +
                      (interval(k) * t * (1 - t)) * ((1 - t) * tangent(k) - t * tangent(k + 1)));
    }
  }
  curve.push_back(knots[knots.size() - 2]);
  return curve;
}

LawData prepare(const Table& table, const PrepareContext& context) {
  const auto& keys = keys_of<FollowKeys>();
  const bool closed = table.flag(keys.closed);
  const double weight = table.number(keys.weight);
  std::vector<Vec3d> curve = catmull_rom(knots_of(table, context.dimensions), closed);
  for (Vec3d& point : curve) point = point - context.origin;
  LawData data{.reads_heading = true, .reads_progress = true, .gain_key = "weight"};
  float arc = 0;  // summed as the law sums it, so that the segments leave no gaps
  for (std::size_t k = 0; k + 1 < curve.size(); ++k) {
    const Vec3d chord = curve[k + 1] - curve[k];
    const Vec3 span{arc, (arc + static_cast<float>(length(chord))) - arc, 0};
    data.points.insert(data.points.end(), {to_vec3(curve[k]), to_vec3(Law().unit(chord)), span});
    arc += span.y;
  }
  data.constants =
      flatten_fields(Law::Constants{.radius = table.number(keys.radius),
                                    .look_ahead_time = 1 / std::max(weight, 1.0),
                                    .is_open = closed ? 0.0 : 1.0,
                                    .path_length = arc,
                                    .end = curve.back(),
                                    .period = period_of<Law>(context),
                                    .dt = context.dt,
                                    .weight = weight,
                                    .steering = make_steering<Law>(table, keys, context)});
  return data;
}

}  // namespace

BehaviorType follow_type() {
  return {.name = "follow",
          .summary = "Steers along a path, within a tube.",
          .kind = LawKind::kUnary,
          .schema = &keys_of<FollowKeys>(),
          .prepare = prepare};
}

}  // namespace shoal::core::behaviors::follow
