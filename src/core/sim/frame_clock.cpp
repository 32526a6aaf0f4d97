#include "core/sim/frame_clock.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/sim/frame_capture.hpp"
#include "core/sim/set_state.hpp"

namespace shoal::core {

namespace {

constexpr const char* kChunkKey = "between steps";

void serialize(auto& archive, auto& lag, auto& previous) {
  archive(lag, previous.id, previous.species, previous.position, previous.velocity,
          previous.heading, previous.orientation, previous.phase, previous.scale);
}

}  // namespace

void FrameClock::call_hooks() {
  is_stale_ = true;
  if (hooks.poll) hooks.poll();
  if (hooks.before_step) hooks.before_step();
  is_stale_ = true;
}

void FrameClock::step(std::int64_t count) {
  if (count < 0) refuse("step", "cannot take {} steps; use 0 or more", count);
  if (count == 0) return;
  lag_ = 0;
  while (count > 0) {
    call_hooks();
    count -= simulation_.run_batch(hooks.before_step ? 1 : count);
  }
}

void FrameClock::advance(double seconds) {
  const double steps = seconds / simulation_.model().timing.step;
  if (!(steps >= 0 && steps <= kMaxSteps)) {
    refuse("advance", "cannot advance by {} seconds; use a finite number of 0 or more", seconds);
  }
  const FramePosition target = Timing::locate(steps - lag_);
  is_stale_ = true;
  lag_ = 0;  // in case a step throws
  for (std::int64_t left = target.step; left > 0; --left) {
    if (left == 1 && target.lag > 0) capture_agents(simulation_, previous_);
    call_hooks();
    simulation_.step(1 / static_cast<double>(left));
  }
  lag_ = target.lag;
}

void FrameClock::set_positions(std::span<const Vec3> positions) {
  set_column(&Frame::position, positions, core::set_positions);
}

void FrameClock::set_velocities(std::span<const Vec3> velocities) {
  set_column(&Frame::velocity, velocities, core::set_velocities);
}

void FrameClock::set_column(std::vector<Vec3> Frame::*column, std::span<const Vec3> values,
                            void (*set)(Simulation&, std::span<const Vec3>)) {
  if (lag_ == 0 || values.size() != frame().size()) {
    set(simulation_, values);
  } else {
    Frame previous = previous_;
    fetch_columns(simulation_, previous);
    Frame current;
    capture(simulation_.state(), simulation_.model(), simulation_.workers(), current);
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (values[k] == (frame_.*column)[k]) continue;
      (current.*column)[k] = values[k];
      const auto match = std::ranges::lower_bound(previous.id, current.id[k]);
      if (match != previous.id.end() && *match == current.id[k])
        (previous.*column)[match - previous.id.begin()] = values[k];
    }
    set(simulation_, current.*column);
    previous_ = std::move(previous);
  }
  is_stale_ = true;
}

void FrameClock::save(Chunks& chunks) const {
  if (lag_ == 0) return;
  Frame previous = previous_;
  fetch_columns(simulation_, previous);
  BinaryWriter out;
  serialize(out, lag_, previous);
  chunks[kChunkKey] = std::move(out.bytes);
}

void FrameClock::restore(const Chunks& chunks) {
  const auto chunk = chunks.find(kChunkKey);
  if (chunk == chunks.end()) return;
  BinaryReader in(chunk->second);
  serialize(in, lag_, previous_);
  const std::size_t size = previous_.size();
  if (!(lag_ > 0 && lag_ < 1) || previous_.position.size() != size ||
      previous_.velocity.size() != size || previous_.orientation.size() != previous_.phase.size() ||
      (!previous_.phase.empty() && previous_.phase.size() != size) ||
      (!previous_.scale.empty() && previous_.scale.size() != size)) {
    refuse("checkpoint", "its record of the previous step is damaged; use an earlier one");
  }
  is_stale_ = true;
}

void FrameClock::device_frame(Frame& frame) const {
  frame.time = time();
  interpolate_agents(simulation_, previous_, lag_, frame);
  interpolate_obstacles(simulation_, lag_, frame);
}

const Frame& FrameClock::frame() {
  if (is_stale_) {
    frame_.time = time();
    interpolate_agents(simulation_, previous_, lag_, frame_);
    fetch_columns(simulation_, frame_);
    is_stale_ = false;
  }
  return frame_;
}

}  // namespace shoal::core
