#pragma once

#include <chrono>
#include <deque>

#include "viewer/session/easel.hpp"
#include "viewer/session/session.hpp"

namespace shoal::core::live {

/// How a session is played.
struct Transport {
  bool is_playing = true;
  bool is_shown = true;  ///< else the easel is left to another
  double speed = 1;      ///< times the scene's own
};

/// What the window knows of the session.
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
  double pace = 1;                    ///< the share of the speed that it keeps up
  std::optional<std::uint64_t> hash;  ///< while it is paused
  std::optional<Point> submarine;
  std::uint64_t revision = 0;
  bool can_undo = false;
  bool can_redo = false;
  bool is_saved = true;
  bool replays = true;
};

/// Runs a session on a thread of its own, and hands its frames to an easel. So the window answers
/// however long a step or a picture takes.
class Player {
 public:
  using Command = std::function<void(Session& session, Transport& transport)>;

  Player(std::unique_ptr<Session> session, const Options& options, const Listener& listener);
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;
  ~Player();

  /// It is carried out between two steps. One with a `topic` replaces the last command if that is
  /// still waiting and has the same.
  void send(Command command, std::string topic = {});
  /// Goes on with another scene or checkpoint, if that opens.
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
  /// Carries out the commands, and reloads the scene. Returns whether there was anything to do.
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

  // The thread's own.
  std::unique_ptr<Session> session_;
  Transport transport_;
  Clock::time_point played_ = Clock::now();
  double step_seconds_ = 0;
  double pace_ = 1;

  Easel easel_;
  std::thread thread_;
};

}  // namespace shoal::core::live
