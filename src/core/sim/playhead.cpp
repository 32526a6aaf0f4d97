#include "core/sim/playhead.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/sim/rewriting.hpp"
#include "core/sim/showing.hpp"

namespace shoal::core {

namespace {

constexpr const char* kNote = "between steps";

void for_record(auto& pack, auto& lag, auto& earlier) {
  pack(lag, earlier.id, earlier.species, earlier.position, earlier.velocity, earlier.heading,
       earlier.orientation, earlier.phase, earlier.scale);
}

}  // namespace

void Playhead::call_hooks() {
  is_stale_ = true;
  if (hooks.poll) hooks.poll();
  if (hooks.before_step) hooks.before_step();
  is_stale_ = true;
}

void Playhead::step(std::int64_t count) {
  if (count < 0) refuse("step", "cannot take {} steps; use 0 or more", count);
  if (count == 0) return;
  lag_ = 0;
  while (count > 0) {
    call_hooks();
    count -= simulation_.run_some(hooks.before_step ? 1 : count);
  }
}

void Playhead::advance(double seconds) {
  const double steps = seconds / simulation_.model().timing.step;
  if (!(steps >= 0 && steps <= kMostSteps)) {
    refuse("advance", "cannot advance by {} seconds; use a finite number of 0 or more", seconds);
  }
  const FrameMoment moment = Timing::moment_at(steps - lag_);
  is_stale_ = true;
  lag_ = 0;  // in case a step throws
  for (std::int64_t left = moment.step; left > 0; --left) {
    if (left == 1 && moment.lag > 0) keep_agents(simulation_, earlier_);
    call_hooks();
    simulation_.step(1 / static_cast<double>(left));
  }
  lag_ = moment.lag;
}

void Playhead::set_positions(std::span<const Vec3> positions) {
  rewrite(&Frame::position, positions, core::set_positions);
}

void Playhead::set_velocities(std::span<const Vec3> velocities) {
  rewrite(&Frame::velocity, velocities, core::set_velocities);
}

void Playhead::rewrite(std::vector<Vec3> Frame::*column, std::span<const Vec3> given,
                       void (*set)(Simulation&, std::span<const Vec3>)) {
  if (lag_ == 0 || given.size() != frame().size()) {
    set(simulation_, given);
  } else {
    Frame earlier = earlier_;
    fill_columns(simulation_, earlier);
    Frame later;
    capture(simulation_.state(), simulation_.model(), simulation_.workers(), later);
    for (std::size_t k = 0; k < given.size(); ++k) {
      if (given[k] == (frame_.*column)[k]) continue;
      (later.*column)[k] = given[k];
      const auto same = std::ranges::lower_bound(earlier.id, later.id[k]);
      if (same != earlier.id.end() && *same == later.id[k])
        (earlier.*column)[same - earlier.id.begin()] = given[k];
    }
    set(simulation_, later.*column);
    earlier_ = std::move(earlier);
  }
  is_stale_ = true;
}

void Playhead::save(Notes& notes) const {
  if (lag_ == 0) return;
  Frame earlier = earlier_;
  fill_columns(simulation_, earlier);
  Packer out;
  for_record(out, lag_, earlier);
  notes[kNote] = std::move(out.bytes);
}

void Playhead::restore(const Notes& notes) {
  const auto note = notes.find(kNote);
  if (note == notes.end()) return;
  Unpacker in(note->second);
  for_record(in, lag_, earlier_);
  const std::size_t size = earlier_.size();
  if (!(lag_ > 0 && lag_ < 1) || earlier_.position.size() != size ||
      earlier_.velocity.size() != size || earlier_.orientation.size() != earlier_.phase.size() ||
      (!earlier_.phase.empty() && earlier_.phase.size() != size) ||
      (!earlier_.scale.empty() && earlier_.scale.size() != size)) {
    refuse("checkpoint", "its record of the previous step is damaged; use an earlier one");
  }
  is_stale_ = true;
}

void Playhead::hold(Frame& frame) const {
  frame.time = time();
  show_agents(simulation_, earlier_, lag_, frame);
  show_set(simulation_, lag_, frame);
}

const Frame& Playhead::frame() {
  if (is_stale_) {
    frame_.time = time();
    show_agents(simulation_, earlier_, lag_, frame_);
    fill_columns(simulation_, frame_);
    is_stale_ = false;
  }
  return frame_;
}

}  // namespace shoal::core
