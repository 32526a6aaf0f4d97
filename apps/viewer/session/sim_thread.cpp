#include "viewer/session/sim_thread.hpp"

#include <algorithm>

#include "core/scene/overrides.hpp"

namespace shoal::viewer {
namespace {

using Seconds = std::chrono::duration<double>;

/// Wall-clock budget for the steps of one frame, though one step always runs. Over budget, playback
/// slows down and the frame rate holds.
constexpr double kStepBudgetSeconds = 0.02;
constexpr double kWarmupBudgetSeconds = 0.1;
constexpr double kMaxFrameSeconds = 0.25;
constexpr std::chrono::milliseconds kReloadInterval{250};

}  // namespace

SimThread::SimThread(std::unique_ptr<Session> session, const Options& options,
                     const UiNotifier& notifier)
    : options_(options),
      notifier_(notifier),
      session_(std::move(session)),
      render_thread_(options, notifier, [this] {
        // Locking prevents a lost wakeup between the thread's predicate check and its wait.
        { const std::scoped_lock lock(mutex_); }
        changed_.notify_all();
      }) {
  playback_.is_shown = false;
  publish(false);
  thread_ = std::thread([this] { thread_main(); });
}

SimThread::~SimThread() {
  {
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void SimThread::send(Command command, std::string coalesce_key) {
  render_thread_.expect_newer_frame();
  {
    const std::scoped_lock lock(mutex_);
    if (!coalesce_key.empty() && !commands_.empty() &&
        commands_.back().coalesce_key == coalesce_key)
      commands_.pop_back();
    commands_.push_back({std::move(command), std::move(coalesce_key)});
  }
  changed_.notify_all();
}

void SimThread::open(const std::string& name) {
  send([this, name](Session&, Playback& playback) {
    session_ = std::make_unique<Session>(name, Overrides(), options_);
    step_seconds_ = 0;
    playback.is_playing = !name.ends_with(".shoal");
  });
}

std::shared_ptr<const SessionStatus> SimThread::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

bool SimThread::run_commands() {
  std::unique_lock lock(mutex_);
  const std::deque<QueuedCommand> commands = std::exchange(commands_, {});
  lock.unlock();
  bool has_changed = !commands.empty();
  for (const QueuedCommand& queued : commands) {
    notifier_.try_or_report([&] { queued.command(*session_, playback_); });
  }
  notifier_.try_or_report([&] {
    if (!session_->reload()) return;
    has_changed = true;
    notifier_.post({"Reloaded " + session_->name()});
  });
  return has_changed;
}

void SimThread::thread_main() {
  const auto run_or_pause = [&](const std::function<void()>& action) {
    if (!notifier_.try_or_report(action)) playback_.is_playing = false;
  };
  for (bool is_closing = false; !is_closing;) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, kReloadInterval,
                      [&] { return is_closing_ || !commands_.empty() || is_frame_due(); });
    is_closing = is_closing_;
    lock.unlock();

    if (!playback_.is_playing) last_frame_time_ = Clock::now();
    const bool has_changed = run_commands();
    const bool should_advance = is_frame_due() && !is_closing;
    // Publish edits before a slow step, and pick up those that arrive while stepping.
    const bool may_be_slow = step_seconds_ == 0 || step_seconds_ > kStepBudgetSeconds;
    if (has_changed && (!should_advance || may_be_slow)) run_or_pause([&] { publish(false); });
    if (!should_advance) continue;
    const bool is_recorded = render_thread_.is_recording();
    run_or_pause([&] { advance_frame(is_recorded); });
    run_commands();
    run_or_pause([&] { publish(is_recorded); });
  }
}

void SimThread::advance_frame(bool is_recorded) {
  const Clock::time_point start = Clock::now();
  const double elapsed = Seconds(start - std::exchange(last_frame_time_, start)).count();
  const Timing timing = session_->simulation().model().timing;
  const double rate = playback_.speed * timing.speed;
  const auto affordable = [&](double seconds) {
    return timing.step *
           (step_seconds_ > 0 ? std::max(std::floor(seconds / step_seconds_), 1.0) : 1);
  };
  double seconds =
      std::min(std::min(elapsed, kMaxFrameSeconds) * rate, affordable(kStepBudgetSeconds));
  if (is_recorded) seconds = rate / timing.fps;
  const bool is_warming = session_->simulation().state_info().step < 0;
  if (is_warming) seconds = std::min(-session_->time(), affordable(kWarmupBudgetSeconds));

  const std::int64_t first = session_->simulation().state_info().step;
  session_->advance(seconds);
  if (const std::int64_t steps = session_->simulation().state_info().step - first; steps > 0) {
    const double seconds_per_step =
        Seconds(Clock::now() - start).count() / static_cast<double>(steps);
    step_seconds_ += (step_seconds_ > 0 ? 0.3 : 1) * (seconds_per_step - step_seconds_);
  }
  if (!is_warming && elapsed > 0)
    speed_fraction_ += 0.2 * (std::min(seconds / (elapsed * rate), 1.0) - speed_fraction_);
}

/// Measuring takes at most a fifth of the time.
void SimThread::measure_if_due(std::uint64_t run_id) {
  const Clock::time_point start = Clock::now();
  if (!playback_.is_measured) return measured_.reset();
  if (playback_.is_playing && start < next_measurement_) return;
  MeasurementRow row{run_id, session_->time()};
  for_each_measurement(session_->simulation().model(), session_->measurements(),
                       [&](const char* name, auto value, Analysis) {
                         row.values.emplace_back(name, static_cast<double>(value));
                       });
  measured_ = std::make_shared<MeasurementRow>(std::move(row));
  next_measurement_ =
      start + std::max<Clock::duration>(5 * (Clock::now() - start), std::chrono::milliseconds(50));
}

void SimThread::publish(bool is_recorded) {
  if (!playback_.is_playing) session_->snap_to_step();
  const Simulation& simulation = session_->simulation();
  RenderPacket packet = session_->render_packet(!playback_.is_playing);
  packet.is_recorded = is_recorded;
  auto status = std::make_shared<SessionStatus>(
      SessionStatus{.name = session_->name(),
                    .scene = session_->scene(),
                    .model = packet.model,
                    .playback = playback_,
                    .state_info = simulation.state_info(),
                    .time = session_->time(),
                    .backend = simulation.options().backend,
                    .hardware = std::string(simulation.backend().hardware()),
                    .step_seconds = step_seconds_,
                    .speed_fraction = speed_fraction_,
                    .revision = packet.revision,
                    .can_undo = session_->can_undo(),
                    .can_redo = session_->can_redo(),
                    .is_saved = session_->is_saved(),
                    .is_reproducible = session_->is_reproducible()});
  status->warnings = simulation.warnings();
  measure_if_due(packet.run_id);
  status->measured = measured_;
  if (!playback_.is_playing) status->hash = simulation.hash();
  if (const std::optional<Submarine>& submarine = session_->submarine())
    status->submarine = submarine->position();
  if (playback_.is_shown) render_thread_.submit(std::move(packet));
  {
    const std::scoped_lock lock(mutex_);
    status_ = std::move(status);
  }
  if (!playback_.is_playing || !playback_.is_shown) notifier_.wake();
}

}  // namespace shoal::viewer
