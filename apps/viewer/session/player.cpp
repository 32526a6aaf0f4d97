#include "viewer/session/player.hpp"
#include "core/scene/overrides.hpp"

#include <algorithm>

namespace shoal::core::live {
namespace {

using Seconds = std::chrono::duration<double>;

/// Wall-clock budget for the steps of one frame, though one step always runs. Over budget, playback
/// slows down and the frame rate holds.
constexpr double kSteppingSeconds = 0.02;
constexpr double kWarmingSeconds = 0.1;
constexpr double kLongestFrame = 0.25;
constexpr std::chrono::milliseconds kBetweenReloads{250};

}  // namespace

Player::Player(std::unique_ptr<Session> session, const Options& options, const Listener& listener)
    : options_(options),
      listener_(listener),
      session_(std::move(session)),
      easel_(options, listener, [this] {
        // Locking prevents a lost wakeup between the thread's predicate check and its wait.
        { const std::scoped_lock lock(mutex_); }
        changed_.notify_all();
      }) {
  transport_.is_shown = false;
  publish(false);
  thread_ = std::thread([this] { serve(); });
}

Player::~Player() {
  {
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Player::send(Command command, std::string topic) {
  easel_.expect_another();
  {
    const std::scoped_lock lock(mutex_);
    if (!topic.empty() && !orders_.empty() && orders_.back().topic == topic) orders_.pop_back();
    orders_.push_back({std::move(command), std::move(topic)});
  }
  changed_.notify_all();
}

void Player::open(const std::string& name) {
  send([this, name](Session&, Transport& transport) {
    session_ = std::make_unique<Session>(name, Overrides(), options_);
    step_seconds_ = 0;
    transport.is_playing = !name.ends_with(".shoal");
  });
}

std::shared_ptr<const Status> Player::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

bool Player::obey() {
  std::unique_lock lock(mutex_);
  const std::deque<Order> orders = std::exchange(orders_, {});
  lock.unlock();
  bool has_changed = !orders.empty();
  for (const Order& order : orders) {
    listener_.attempt([&] { order.command(*session_, transport_); });
  }
  listener_.attempt([&] {
    if (!session_->reload()) return;
    has_changed = true;
    listener_.tell({"Reloaded " + session_->name()});
  });
  return has_changed;
}

void Player::serve() {
  const auto or_pause = [&](const std::function<void()>& action) {
    if (!listener_.attempt(action)) transport_.is_playing = false;
  };
  for (bool is_closing = false; !is_closing;) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, kBetweenReloads,
                      [&] { return is_closing_ || !orders_.empty() || is_due(); });
    is_closing = is_closing_;
    lock.unlock();

    if (!transport_.is_playing) played_ = Clock::now();
    const bool has_changed = obey();
    const bool plays = is_due() && !is_closing;
    // Publish edits before a slow step, and pick up those that arrive while stepping.
    const bool may_be_slow = step_seconds_ == 0 || step_seconds_ > kSteppingSeconds;
    if (has_changed && (!plays || may_be_slow)) or_pause([&] { publish(false); });
    if (!plays) continue;
    const bool is_filmed = easel_.is_recording();
    or_pause([&] { play(is_filmed); });
    obey();
    or_pause([&] { publish(is_filmed); });
  }
}

void Player::play(bool is_filmed) {
  const Clock::time_point start = Clock::now();
  const double elapsed = Seconds(start - std::exchange(played_, start)).count();
  const Timing timing = session_->simulation().model().timing;
  const double rate = transport_.speed * timing.speed;
  const auto affordable = [&](double seconds) {
    return timing.step *
           (step_seconds_ > 0 ? std::max(std::floor(seconds / step_seconds_), 1.0) : 1);
  };
  double seconds = std::min(std::min(elapsed, kLongestFrame) * rate, affordable(kSteppingSeconds));
  if (is_filmed) seconds = rate / timing.fps;
  const bool is_warming = session_->simulation().tally().step < 0;
  if (is_warming) seconds = std::min(-session_->time(), affordable(kWarmingSeconds));

  const std::int64_t first = session_->simulation().tally().step;
  session_->advance(seconds);
  if (const std::int64_t steps = session_->simulation().tally().step - first; steps > 0) {
    const double each = Seconds(Clock::now() - start).count() / static_cast<double>(steps);
    step_seconds_ += (step_seconds_ > 0 ? 0.3 : 1) * (each - step_seconds_);
  }
  if (!is_warming && elapsed > 0)
    pace_ += 0.2 * (std::min(seconds / (elapsed * rate), 1.0) - pace_);
}

void Player::publish(bool is_filmed) {
  if (!transport_.is_playing) session_->settle();
  const Simulation& simulation = session_->simulation();
  Showing showing = session_->showing();
  showing.is_filmed = is_filmed;
  auto status =
      std::make_shared<Status>(Status{.name = session_->name(),
                                      .scene = session_->scene(),
                                      .model = showing.model,
                                      .transport = transport_,
                                      .tally = simulation.tally(),
                                      .time = session_->time(),
                                      .backend = simulation.options().backend,
                                      .hardware = std::string(simulation.backend().hardware()),
                                      .step_seconds = step_seconds_,
                                      .pace = pace_,
                                      .revision = showing.revision,
                                      .can_undo = session_->can_undo(),
                                      .can_redo = session_->can_redo(),
                                      .is_saved = session_->is_saved(),
                                      .replays = session_->replays()});
  status->warnings =
      status_ && status_->revision == status->revision ? status_->warnings : simulation.warnings();
  if (!transport_.is_playing) status->hash = simulation.hash();
  if (const std::optional<Submarine>& submarine = session_->submarine())
    status->submarine = submarine->position();
  if (transport_.is_shown) easel_.show(std::move(showing));
  {
    const std::scoped_lock lock(mutex_);
    status_ = std::move(status);
  }
  if (!transport_.is_playing || !transport_.is_shown) listener_.wake();
}

}  // namespace shoal::core::live
