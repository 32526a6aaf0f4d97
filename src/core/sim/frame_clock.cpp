#include "core/sim/frame_clock.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/model/step/locomotion.hpp"
#include "core/sim/agent_inspection.hpp"
#include "core/sim/set_state.hpp"

namespace shoal::core {
namespace {

constexpr const char* kClockChunk = "between steps";
constexpr const char* kUnsteppedChunk = "time since a step";

/// A record that ends early is from before the later columns were added.
void serialize_clock(auto& archive, auto& lag, auto&& previous) {
  archive(lag);
  for_each_column(
      [&](const ColumnInfo& info, auto& column) {
        if (info.reaches(Visibility::kFrames) && !archive.at_end()) archive(column);
      },
      previous);
}

}  // namespace

void FrameClock::call_hooks() const {
  if (hooks.poll) hooks.poll();
  if (hooks.before_step) hooks.before_step();
}

void FrameClock::step(std::int64_t count) {
  if (count < 0) refuse("step", "cannot take {} steps; use 0 or more", count);
  if (count > 0) {
    snap_to_step();
    unstepped_ = 0;
  }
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
  const auto [count, lag] = Timing::locate(steps - lag_);
  unstepped_ += seconds;
  double speed_scale = 1;
  if (count > 0)
    speed_scale = simulation_.model().timing.time_of_step(count) / std::exchange(unstepped_, 0);
  if (std::abs(speed_scale - 1) < 1e-9) speed_scale = 1;
  snap_to_step();  // where it stays if a step throws
  for (std::int64_t left = count; left > 0; --left) {
    if (left == 1 && lag > 0) capture_agents(0, previous_);
    call_hooks();
    simulation_.step({1 / static_cast<double>(left), speed_scale});
  }
  lag_ = lag;
  invalidate();
}

double FrameClock::time() const {
  return simulation_.time() - lag_ * simulation_.model().timing.step;
}

const Frame& FrameClock::frame() {
  if (is_stale_) {
    frame_.time = time();
    capture_agents(lag_, frame_);
    fetch_in_place(frame_, simulation_.model(), simulation_.workers());
    is_stale_ = false;
    ++frame_revision_;
  }
  return frame_;
}

const Frame& FrameClock::whole_step() {
  if (lag_ == 0) return frame();
  fetch_previous();
  previous_.time = simulation_.model().timing.time_of_step(simulation_.state_info().step - 1);
  return previous_;
}

bool FrameClock::may_hide_births() const { return lag_ > 0 && !simulation_.last_births().empty(); }

std::span<const std::uint32_t> FrameClock::ids() {
  if (may_hide_births()) return frame().id;
  const StateInfo now = simulation_.state_info();
  if (ids_next_id_ != now.next_id || ids_.size() != now.size) {
    ids_ = frame().id;
    ids_next_id_ = now.next_id;
  }
  return ids_;
}

std::size_t FrameClock::agent_count() {
  return may_hide_births() ? frame().size() : simulation_.state_info().size;
}

void FrameClock::capture_now(Frame& frame) const {
  const Timing& timing = simulation_.model().timing;
  capture_world(timing.last_frame_by(simulation_.state_info().step), time(), lag_, frame);
}

std::int64_t FrameClock::approach(std::int64_t number) {
  const auto [step, lag] = simulation_.model().timing.locate_frame(number);
  const std::int64_t left = step - simulation_.state_info().step;
  if (left == 1 && lag > 0) capture_agents(0, previous_);
  return std::max<std::int64_t>(lag > 0 ? left - 1 : left, 1);
}

bool FrameClock::has_reached(std::int64_t number) const {
  return simulation_.model().timing.locate_frame(number).step <= simulation_.state_info().step;
}

void FrameClock::capture(std::int64_t number, Frame& frame) const {
  const Timing& timing = simulation_.model().timing;
  capture_world(number, timing.time_of_frame(number), timing.locate_frame(number).lag, frame);
}

std::shared_ptr<const Frame> FrameClock::step_before(std::int64_t number) const {
  const Timing& timing = simulation_.model().timing;
  const auto [step, lag] = timing.locate_frame(number);
  if (lag == 0) return nullptr;
  auto frame = std::make_shared<Frame>(previous_);
  frame->time = timing.time_of_step(step - 1);
  return frame;
}

void FrameClock::run_to(std::int64_t number, Frame& frame) {
  while (!has_reached(number)) simulation_.run(approach(number));
  capture(number, frame);
}

Frame FrameClock::last_step() const {
  const Model& model = simulation_.model();
  Frame frame;
  capture_world(model.timing.last_frame_by(simulation_.state_info().step), simulation_.time(), 0,
                frame);
  fetch_in_place(frame, model, simulation_.workers());
  return frame;
}

void FrameClock::capture_agents(double lag, Frame& frame) const {
  const Model& model = simulation_.model();
  // The GPU can interpolate only between two states of its own, and knows no times of birth.
  const std::vector<Birth>& births = simulation_.last_births();
  const bool needs_host = lag > 0 && (!previous_.on_device.current || !births.empty());
  frame.on_device = {needs_host ? nullptr : simulation_.snapshot()};
  if (frame.on_device.current) {
    for_each_column([](const ColumnInfo&, auto& column) { column.clear(); }, frame);
    if (lag > 0) frame.on_device = {frame.on_device.current, previous_.on_device.current, lag};
    return;
  }
  core::capture(simulation_.state(), model, simulation_.workers(), frame);
  if (lag == 0) return;
  Frame fetched;
  interpolate(frame, fetch(previous_, {}, model, simulation_.workers(), fetched), lag, model,
              simulation_.workers());
  if (!births.empty()) rewind_births(frame, births, lag, model);
}

void FrameClock::capture_world(std::int64_t number, double time, double lag, Frame& frame) const {
  frame.number = number;
  frame.time = time;
  capture_agents(lag, frame);
  const Model& model = simulation_.model();
  if (const auto& locomotion = simulation_.last_input().locomotion;
      locomotion && locomotion->obstacles_move) {
    fetch_in_place(frame, model, simulation_.workers());
    add_ground_velocities(frame, *locomotion, model.timing.step);
  }
  frame.highlighted = inspect_highlighted(simulation_, time);
  frame.obstacles = simulation_.animator().interpolated_obstacles(lag, model.timing.step);
  capture_targets(frame);
}

void FrameClock::capture_targets(Frame& frame) const {
  frame.targets.resize(simulation_.scene().targets().size());
  for (std::size_t k = 0; k < frame.targets.size(); ++k)
    frame.targets[k] = simulation_.animator().target_position(simulation_.scene(), k, frame.time);
}

const Frame& FrameClock::frame_with_targets() {
  frame();
  capture_targets(frame_);
  return frame_;
}

std::vector<ObstacleInstance> FrameClock::obstacles() const {
  return simulation_.animator().interpolated_obstacles(lag_, simulation_.model().timing.step);
}

void FrameClock::fetch_previous() {
  if (lag_ > 0) fetch_in_place(previous_, simulation_.model(), simulation_.workers());
}

void FrameClock::set_positions(Ids ids, std::span<const Vec3> positions) {
  fetch_previous();
  core::set_positions(simulation_, ids, positions);
  hold(&Frame::position, &Birth::position, ids, positions);
}

void FrameClock::set_velocities(Ids ids, std::span<const Vec3> velocities) {
  fetch_previous();
  core::set_velocities(simulation_, ids, velocities);
  hold(&Frame::velocity, &Birth::velocity, ids, velocities);
}

void FrameClock::hold(std::vector<Vec3> Frame::*in_frame, Vec3 Birth::*at_birth, Ids ids,
                      std::span<const Vec3> values) {
  std::vector<Birth>& births = simulation_.last_births_;
  for (std::size_t k = 0; k < ids.size() && lag_ > 0; ++k) {
    Vec3 value = values[k];
    if (simulation_.model().world.dimensions == 2) value.z = 0;
    const auto row = std::ranges::lower_bound(previous_.id, ids[k]);
    if (row != previous_.id.end() && *row == ids[k])
      (previous_.*in_frame)[row - previous_.id.begin()] = value;
    const auto birth = std::ranges::lower_bound(births, ids[k], {}, &Birth::id);
    if (birth != births.end() && birth->id == ids[k]) (*birth).*at_birth = value;
  }
}

void FrameClock::save(Chunks& chunks) const {
  if (unstepped_ > 0) chunks[kUnsteppedChunk] = bytes_of(unstepped_);
  if (lag_ == 0) return;
  Frame fetched;
  BinaryWriter out;
  serialize_clock(out, lag_,
                  fetch(previous_, {}, simulation_.model(), simulation_.workers(), fetched));
  chunks[kClockChunk] = std::move(out.bytes);
}

void FrameClock::restore(const Chunks& chunks, double step) {
  double unstepped = 0;
  if (const auto chunk = chunks.find(kUnsteppedChunk); chunk != chunks.end())
    BinaryReader{chunk->second}(unstepped);
  double lag = 0;
  Frame previous;
  if (const auto chunk = chunks.find(kClockChunk); chunk != chunks.end()) {
    BinaryReader in(chunk->second);
    serialize_clock(in, lag, previous);
    bool is_valid = lag > 0 && lag < 1 && previous.position.size() == previous.size();
    for_each_column(
        [&](const ColumnInfo&, const auto& column) {
          is_valid = is_valid && (column.empty() || column.size() == previous.size());
        },
        previous);
    if (!is_valid)
      refuse("checkpoint", "its record of the previous step is damaged; use an earlier one");
  }
  unstepped_ = unstepped >= 0 && unstepped <= 2 * step ? unstepped : 0;
  lag_ = lag;
  previous_ = std::move(previous);
  forget_ids();
  invalidate();
}

}  // namespace shoal::core
