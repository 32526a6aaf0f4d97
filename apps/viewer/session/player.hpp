#pragma once

#include <chrono>
#include <deque>

#include "viewer/session/easel.hpp"
#include "viewer/session/session.hpp"

namespace shoal::core::live {

/// Playback settings, which commands may change.
struct Transport {
  bool is_playing = true;
  bool is_shown = true;  ///< false while the render thread shows something else, such as the spiral
  double speed = 1;      ///< multiplies the scene's `time.speed`
};

/// An immutable snapshot of the session, for the UI thread.
struct Status {
  std::string name;
  std::shared_ptr<const Scene> scene;
  std::shared_ptr<const Model> model;
  std::vector<std::string> warnings;
  Transport transport;
  Tally tally;
  double time = 0;
  std::string backend;
  std::string hardware;
  double step_seconds = 0;
  double pace = 1;                    ///< of the requested playback speed
  std::optional<std::uint64_t> hash;  ///< of the state; set only while paused
  std::optional<Point> submarine;
  std::uint64_t revision = 0;
  bool can_undo = false;
  bool can_redo = false;
  bool is_saved = true;
  bool replays = true;
};

/// Runs a Session on its own thread and submits its frames to a RenderThread, so that the UI stays
/// responsive however long stepping or drawing takes.
class Player {
 public:
  using Command = std::function<void(Session& session, Transport& transport)>;

  Player(std::unique_ptr<Session> session, const Options& options, const Listener& listener);
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;
  ~Player();

  /// Queues a command to run between steps. It replaces the last queued command if both have the
  /// same nonempty `coalesce_key`.
  void send(Command command, std::string topic = {});
  /// Switches to another scene or checkpoint. If that fails to load, the session is kept.
  void open(const std::string& name);

  [[nodiscard]] std::shared_ptr<const Status> status() const;
  Easel& easel() { return easel_; }

 private:
  using Clock = std::chrono::steady_clock;

  struct Order {
    Command command;
    std::string topic;
  };

  void serve();
  /// Runs the queued commands and reloads a changed scene file. Returns whether there were either.
  bool obey();
  [[nodiscard]] bool is_due() const {
    return transport_.is_playing && transport_.is_shown && easel_.has_room();
  }
  void play(bool is_filmed);
  void publish(bool is_filmed);

  Options options_;
  Listener listener_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Order> orders_;
  std::shared_ptr<const Status> status_;
  bool is_closing_ = false;

  // Accessed only by the simulation thread.
  std::unique_ptr<Session> session_;
  Transport transport_;
  Clock::time_point played_ = Clock::now();
  double step_seconds_ = 0;
  double pace_ = 1;

  Easel easel_;
  std::thread thread_;
};

}  // namespace shoal::core::live
