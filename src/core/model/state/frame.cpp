#include "core/model/state/frame.hpp"

#include <algorithm>

#include "core/geometry/transform.hpp"
#include "core/model/step/pose_data.hpp"

namespace shoal::core {
namespace {

Quat to_quat(const Vec3d& axis, double w) {
  const Vec3 parts = to_vec3(axis);
  return {parts.x, parts.y, parts.z, static_cast<float>(w)};
}

/// The fractional part, guarded against rounding up to 1.
float to_phase(double cycles) {
  const auto phase = static_cast<float>(cycles - std::floor(cycles));
  return phase < 1 ? phase : 0;
}

float scale_of(const State& state, std::size_t i, const Model& model, const MotionData& motion) {
  if (!model.species[state.species[i]].shrinks) return 1;
  const double lifespan = motion.agent_params(state.species[i], state.id[i]).lifespan;
  return static_cast<float>(std::max(0.0, 1 - state.age(i) * motion.dt / lifespan));
}

void interpolate_pose(Frame& frame, std::size_t k, const Frame& previous, std::size_t j,
                      double lag) {
  const Quat now = frame.orientation[k];
  const Quat then = previous.orientation[j];
  const Quaternion mixed =
      Quaternion{Vec3d(now) + lag * (Vec3d(then) - Vec3d(now)), now.w + lag * (then.w - now.w)}
          .normalized();
  frame.orientation[k] = to_quat(mixed.axis, mixed.w);
  frame.phase[k] =
      to_phase(frame.phase[k] - lag * to_phase(double{frame.phase[k]} - previous.phase[j]));
}

}  // namespace

bool needs_scale(const Model& model) {
  return std::ranges::any_of(model.species, &Species::shrinks);
}

std::size_t frame_bytes_per_agent(const Model& model) {
  return sizeof(std::uint32_t) + sizeof(SpeciesId) + 3 * sizeof(Vec3) +
         (model.needs_pose() ? sizeof(Quat) + sizeof(float) : 0) +
         (model.needs_age() ? sizeof(float) : 0);
}

void capture(const State& state, const Model& model, const ThreadPool& workers, Frame& frame) {
  const Column<std::uint32_t> order = id_order(state, workers);
  frame.id.resize(state.size());
  frame.species.resize(state.size());
  frame.position.resize(state.size());
  frame.velocity.resize(state.size());
  frame.heading.resize(state.heading[0].size());
  frame.orientation.resize(state.pose[0].size());
  frame.phase.resize(state.pose[0].size());
  frame.scale.resize(needs_scale(model) ? state.size() : 0);
  const MotionData motion(model);
  workers.for_each(state.size(), kLightGrain, [&](std::size_t k) {
    const std::uint32_t i = order[k];
    frame.id[k] = state.id[i];
    frame.species[k] = state.species[i];
    frame.position[k] = to_vec3(state.position.get(i));
    frame.velocity[k] = to_vec3(state.velocity.get(i));
    if (!frame.heading.empty()) frame.heading[k] = to_vec3(state.heading.get(i));
    if (!frame.phase.empty()) {
      const PoseData::Law::Pose pose = pose_at(state, i);
      frame.orientation[k] = to_quat(pose.axis, pose.w);
      frame.phase[k] = to_phase(pose.phase);
    }
    if (!frame.scale.empty()) frame.scale[k] = scale_of(state, i, model, motion);
  });
}

void interpolate(Frame& frame, const Frame& previous, double lag, const Model& model,
                 const ThreadPool& workers) {
  const MotionData motion(model);
  workers.for_ranges(frame.size(), kLightGrain, [&](IndexRange range) {
    MotionData::Law law;
    std::size_t j =
        std::ranges::lower_bound(previous.id, frame.id[range.begin]) - previous.id.begin();
    for (std::size_t k = range.begin; k < range.end; ++k) {
      while (j < previous.size() && previous.id[j] < frame.id[k]) ++j;
      if (j == previous.size() || previous.id[j] != frame.id[k]) continue;

      const auto to_previous = [&](const std::vector<Vec3> Frame::*column) {
        return to_vec3d((previous.*column)[j]) - to_vec3d((frame.*column)[k]);
      };
      Vec3d position = to_vec3d(frame.position[k]) +
                       lag * model.world.minimum_image(to_previous(&Frame::position));
      if (model.world.boundary == Boundary::kWrap) position = law.wrap(position, motion.box);
      frame.position[k] = to_vec3(position);
      frame.velocity[k] =
          to_vec3(to_vec3d(frame.velocity[k]) + lag * to_previous(&Frame::velocity));
      if (!frame.heading.empty()) {
        frame.heading[k] =
            to_vec3(law.next_heading(to_vec3d(frame.heading[k]), to_vec3d(frame.velocity[k])));
      }
      if (!frame.scale.empty()) {
        frame.scale[k] += static_cast<float>(lag) * (previous.scale_of(j) - frame.scale[k]);
      }
      if (!frame.phase.empty() && !previous.phase.empty())
        interpolate_pose(frame, k, previous, j, lag);
    }
  });
}

const Frame& fetch(const Frame& frame, const AgentSubset& subset, const Model& model,
                   const ThreadPool& workers, Frame& fetched) {
  if (!frame.on_device.current) return frame;
  fetched.number = frame.number;
  fetched.time = frame.time;
  fetched.obstacles = frame.obstacles;
  fetched.targets = frame.targets;
  capture(frame.on_device.current->fetch(subset), model, workers, fetched);
  if (frame.on_device.previous) {
    Frame previous;
    capture(frame.on_device.previous->fetch(subset), model, workers, previous);
    interpolate(fetched, previous, frame.on_device.lag, model, workers);
  }
  return fetched;
}

}  // namespace shoal::core
