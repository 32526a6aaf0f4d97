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
  frame.targets.resize(simulation_.scene().targets().size());
  for (std::size_t k = 0; k < frame.targets.size(); ++k) {
    frame.targets[k] = simulation_.animator().target_position(simulation_.scene(), k, time);
  }
}

void FrameClock::fetch_previous() {
  if (lag_ > 0) fetch_in_place(previous_, simulation_.model(), simulation_.workers());
}

void FrameClock::set_positions(std::span<const Vec3> positions) {
  set_column({&Frame::position, &Birth::position, core::set_positions, "positions"}, positions);
}

void FrameClock::set_velocities(std::span<const Vec3> velocities) {
  set_column({&Frame::velocity, &Birth::velocity, core::set_velocities, "velocities"}, velocities);
}

void FrameClock::set_attribute(std::size_t attribute, std::span<const float> values) {
  if (!may_hide_births()) return core::set_attribute(simulation_, attribute, values);
  require_one_per_agent(values.size(), frame().size(),
                        simulation_.model().attributes[attribute].name);
  Frame all = last_step();
  for (std::size_t k = 0; k < values.size(); ++k)
    all.attributes[attribute][std::ranges::lower_bound(all.id, frame_.id[k]) - all.id.begin()] =
        values[k];
  core::set_attribute(simulation_, attribute, all.attributes[attribute]);
}

void FrameClock::set_column(const SettableColumn& column, std::span<const Vec3> values) {
  if (lag_ == 0) return column.set(simulation_, values);
  require_one_per_agent(values.size(), frame().size(), column.name);
  fetch_previous();
  Frame previous = previous_;
  std::vector<Birth> births = simulation_.last_births_;
  Frame current;
  core::capture(simulation_.state(), simulation_.model(), simulation_.workers(), current);
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (values[k] == (frame_.*column.in_frame)[k]) continue;
    const std::uint32_t id = frame_.id[k];
    for (Frame* step : {&previous, &current}) {
      const auto match = std::ranges::lower_bound(step->id, id);
      if (match != step->id.end() && *match == id)
        (step->*column.in_frame)[match - step->id.begin()] = values[k];
    }
    const auto birth = std::ranges::lower_bound(births, id, {}, &Birth::id);
    if (birth != births.end() && birth->id == id) (*birth).*column.at_birth = values[k];
  }
  column.set(simulation_, current.*column.in_frame);
  previous_ = std::move(previous);
  simulation_.last_births_ = std::move(births);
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

void FrameClock::restore(const Chunks& chunks) {
  if (const auto chunk = chunks.find(kUnsteppedChunk); chunk != chunks.end())
    BinaryReader{chunk->second}(unstepped_);
  if (!(unstepped_ >= 0 && unstepped_ <= 2 * simulation_.model().timing.step)) unstepped_ = 0;
  const auto chunk = chunks.find(kClockChunk);
  if (chunk == chunks.end()) return;
  BinaryReader in(chunk->second);
  serialize_clock(in, lag_, previous_);
  bool is_valid = lag_ > 0 && lag_ < 1;
  for_each_column(
      [&](const ColumnInfo&, const auto& column) {
        is_valid = is_valid && (column.empty() || column.size() == previous_.size());
      },
      previous_);
  if (!is_valid)
    refuse("checkpoint", "its record of the previous step is damaged; use an earlier one");
  invalidate();
}

}  // namespace shoal::core
