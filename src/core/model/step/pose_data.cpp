#include "core/model/step/pose_data.hpp"

#include <algorithm>
#include <bit>

#include "core/base/math/portable_math.hpp"
#include "core/geometry/transform.hpp"

namespace shoal::core {
namespace {

using PoseFields = std::array<double, sizeof(PoseData::Law::Pose) / sizeof(double)>;

/// In revolutions per second.
constexpr double kMaxTurnRate = 2;
constexpr double kMaxRollRate = 1;
/// Time constants, in seconds, of the smoothed lateral acceleration and of the roll that follows
/// it.
constexpr double kSwayTime = 0.15;
constexpr double kRollTime = 0.15;
/// The same for the forward axis.
constexpr double kTurnTime = 0.08;

PoseData::Law::ScaledLength to_law(const BodyLength& body) {
  return {body.fixed, body.per_radius, body.spread};
}

/// Midway between its limits. With no maximum, it is that of a starling.
double cruise_speed_of(const Species& species) {
  const auto& [low, high] = std::tie(species.min_speed, species.max_speed);
  return species.has_max_speed() ? std::max((low.low + low.high + high.low + high.high) / 4, 1e-6)
                                 : 10;
}

double tan_half_angle(double turns) {
  const double half = std::min(turns, 0.25) / 2;
  return portable::sin_turns(half) / portable::cos_turns(half);
}

}  // namespace

PoseData::PoseData(const Model& model, std::optional<double> time)
    : phase_key(model.world.seed, "phase") {
  const double dt = model.timing.step;
  rule = {.up = Law().up_axis(model.world.dimensions),
          .dt = dt,
          .max_turn = tan_half_angle(kMaxTurnRate * dt),
          .max_roll = tan_half_angle(kMaxRollRate * dt),
          .turn_response = 1 - portable::exp(-dt / kTurnTime),
          .sway_response = 1 - portable::exp(-dt / kSwayTime),
          .roll_response = 1 - portable::exp(-dt / kRollTime),
          .variation = variation_rng(model)};
  for (const Species& species : model.species) {
    gaits.push_back({.banking = model.world.dimensions == 3 ? species.banking : 0,
                     .stride = to_law(species.stride),
                     .walk_stride = to_law(species.walk_stride),
                     .cruise_speed = species.flaps_by_effort
                                         ? cruise_speed_of(time ? species.at(*time) : species)
                                         : 0});
  }
}

PoseData::Law::Pose PoseData::initial_pose(std::uint32_t id, const Vec3d& heading,
                                           const Vec3d& up) const {
  const Vec3d side = Law().side_axis(heading, up);
  const Quaternion level = Quaternion::from_axes(side, cross(heading, side), heading);
  const double phase = std::floor(Random(phase_key, id).uniform() * 0x1p24) * 0x1p-24;
  return {.axis = level.axis, .w = level.w, .sway = 0, .phase = phase};
}

PoseData::Law::Pose pose_at(const State& state, std::size_t i) {
  PoseFields fields{};
  const auto arrays = pose_arrays(state);
  for (std::size_t k = 0; k < fields.size(); ++k) fields[k] = arrays[k][i];
  return std::bit_cast<PoseData::Law::Pose>(fields);
}

void set_pose(State& state, std::size_t i, const PoseData::Law::Pose& pose) {
  const auto fields = std::bit_cast<PoseFields>(pose);
  const auto arrays = pose_arrays(state);
  for (std::size_t k = 0; k < fields.size(); ++k) {
    arrays[k][i] = static_cast<float>(fields[k]) + 0.0F;
  }
}

}  // namespace shoal::core
