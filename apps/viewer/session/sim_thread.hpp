#pragma once

#include <chrono>
#include <deque>

#include "viewer/session/render_thread.hpp"
#include "viewer/session/session.hpp"

namespace shoal::viewer {

/// Playback settings, which commands may change.
struct Playback {
  bool is_playing = true;
  bool is_shown = true;  ///< false while the render thread shows something else, such as the spiral
  bool is_measured = false;
  double speed = 1;  ///< multiplies the scene's `time.speed`
};

/// The measurements at one time, in the order of their CSV columns.
struct MeasurementRow {
  std::uint64_t run_id = 0;
  double time = 0;
  std::vector<std::pair<std::string, double>> values;
};

/// An immutable snapshot of the session, for the UI thread.
struct SessionStatus {
  std::string name;
  std::shared_ptr<const Scene> scene;
  std::shared_ptr<const Model> model;
  std::vector<std::string> warnings;
  Playback playback;
  StateInfo state_info;
  double time = 0;
  std::string backend;
  std::string hardware;
  double step_seconds = 0;
  double speed_fraction = 1;          ///< of the requested playback speed
  std::optional<std::uint64_t> hash;  ///< of the state; set only while paused
  std::optional<Vec3d> submarine;
  std::shared_ptr<const MeasurementRow> measured;  ///< the latest, while `Playback::is_measured`
  std::uint64_t revision = 0;
  bool can_undo = false;
  bool can_redo = false;
  bool is_saved = true;
  bool is_reproducible = true;
};

/// Runs a Session on its own thread and submits its frames to a RenderThread, so that the UI stays
/// responsive however long stepping or drawing takes.
class SimThread {
 public:
  using Command = std::function<void(Session& session, Playback& playback)>;

  SimThread(std::unique_ptr<Session> session, const Options& options, const UiNotifier& notifier);
  SimThread(const SimThread&) = delete;
  SimThread& operator=(const SimThread&) = delete;
  ~SimThread();

  /// Queues a command to run between steps. It replaces the last queued command if both have the
  /// same nonempty `coalesce_key`.
  void send(Command command, std::string coalesce_key = {});
  /// Switches to another scene or checkpoint. If that fails to load, the session is kept.
  void open(const std::string& name);

  [[nodiscard]] std::shared_ptr<const SessionStatus> status() const;
  RenderThread& render_thread() { return render_thread_; }

 private:
  using Clock = std::chrono::steady_clock;

  struct QueuedCommand {
    Command command;
    std::string coalesce_key;
  };

  void thread_main();
  /// Runs the queued commands and reloads a changed scene file. Returns whether there were either.
  bool run_commands();
  [[nodiscard]] bool is_frame_due() const {
    return playback_.is_playing && playback_.is_shown && render_thread_.has_room();
  }
  void advance_frame(bool is_recorded);
  void publish(bool is_recorded);
  void measure_if_due(std::uint64_t run_id);

  Options options_;
  UiNotifier notifier_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<QueuedCommand> commands_;
  std::shared_ptr<const SessionStatus> status_;
  bool is_closing_ = false;

  // Accessed only by the simulation thread.
  std::unique_ptr<Session> session_;
  Playback playback_;
  Clock::time_point last_frame_time_ = Clock::now();
  double step_seconds_ = 0;
  double speed_fraction_ = 1;
  std::shared_ptr<const MeasurementRow> measured_;
  Clock::time_point next_measurement_;

  RenderThread render_thread_;
  std::thread thread_;
};

}  // namespace shoal::viewer
