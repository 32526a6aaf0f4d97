#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "core/sim/playhead.hpp"
#include "viewer/session/props.hpp"
#include "viewer/session/showing.hpp"
#include "viewer/session/submarine.hpp"
#include "core/scene/overrides.hpp"
#include "core/sim/simulation.hpp"

namespace shoal::core::live {

/// A scene that is edited while it runs, with undo history. A refused operation changes nothing.
class Session {
 public:
  /// `name` is a scene or a checkpoint. With no back end in `options`, it picks one.
  Session(const std::string& name, Overrides overrides, Options options);

  /// Edits with the same `gesture`, unless that is 0, are undone together.
  void edit(const std::function<void(Scene&)>& change, std::uint64_t gesture = 0);
  void undo() { travel(undone_, redone_); }
  void redo() { travel(redone_, undone_); }
  /// Reloads the scene file, as an undoable edit, if it has changed. Returns whether it had.
  bool reload();

  void restart() { start(*scene_, std::nullopt, simulation_->options()); }
  void switch_backend(const std::string& backend);
  /// `seconds` is simulated time.
  void advance(double seconds);
  void step() { playhead_->step(1); }
  /// Moves the clock to a whole step and completes pending moves, so that the run continues exactly
  /// as one resumed from here would.
  void settle();

  void touch(const Touch& touch);
  /// `nullopt` returns control of the target to the scene.
  void move_hand(const std::optional<Point>& place);
  /// `nullopt` removes the submarine.
  void launch_submarine(const std::optional<Shot>& along);
  void steer(Helm helm) { helm_ = helm; }
  void select(std::optional<std::uint32_t> id) { selected_ = id; }

  /// `path` becomes the session's scene file.
  void save_scene(const std::filesystem::path& path);
  void save_moment(const std::filesystem::path& path);

  [[nodiscard]] Showing showing() const;
  /// Excludes the tool objects.
  [[nodiscard]] const std::shared_ptr<const Scene>& scene() const { return scene_; }
  [[nodiscard]] const Simulation& simulation() const { return *simulation_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] double time() const { return playhead_->time(); }
  [[nodiscard]] const std::optional<Submarine>& submarine() const { return props_.submarine; }
  [[nodiscard]] bool can_undo() const { return !undone_.empty(); }
  [[nodiscard]] bool can_redo() const { return !redone_.empty(); }
  [[nodiscard]] bool is_saved() const { return scene_ == saved_; }
  /// Whether running the scene from the start would reproduce the current state.
  [[nodiscard]] bool replays() const { return replays_; }

 private:
  using History = std::vector<std::shared_ptr<const Scene>>;

  struct Props {
    Touch touch;
    std::optional<Point> hand;
    std::optional<Submarine> submarine;
  };

  void start(const Scene& scene, std::optional<State> state, const Options& options);
  void adopt(std::shared_ptr<const Scene> scene);
  void travel(History& from, History& to);
  void run(const Scene& scene, const Props& props);
  void note_running();

  std::string name_;
  Overrides overrides_;
  double opened_at_ = 0;  ///< a checkpoint's time, which its `time.duration` includes
  std::optional<std::filesystem::file_time_type> written_;  ///< of the scene file, if any
  std::shared_ptr<const Scene> scene_;
  std::shared_ptr<const Scene> saved_;
  History undone_;
  History redone_;
  std::uint64_t gesture_ = 0;

  Props props_;
  Helm helm_;
  std::optional<std::uint32_t> selected_;
  std::unique_ptr<Simulation> simulation_;
  std::unique_ptr<Playhead> playhead_;
  Showing running_;  ///< complete except for the frame
  bool replays_ = true;
};

}  // namespace shoal::core::live
