#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "core/scene/overrides.hpp"
#include "core/sim/measure/measure.hpp"
#include "core/sim/simulation.hpp"
#include "viewer/session/render_packet.hpp"
#include "viewer/session/submarine.hpp"
#include "viewer/session/tool_objects.hpp"

namespace shoal::viewer {

/// A scene that is edited while it runs, with undo history. A refused operation changes nothing.
class Session {
 public:
  /// `name` is a scene or a checkpoint. With no back end in `options`, it picks one.
  Session(const std::string& name, Overrides overrides, Options options);

  /// Edits with the same `gesture`, unless that is 0, are undone together.
  void edit(const std::function<void(Scene&)>& change, std::uint64_t gesture = 0);
  void undo() { step_history(undo_stack_, redo_stack_); }
  void redo() { step_history(redo_stack_, undo_stack_); }
  /// Reloads the scene file, as an undoable edit, if it has changed. Returns whether it had.
  bool reload();

  void restart() { start(*scene_, nullptr, simulation_->options()); }
  void switch_backend(const std::string& backend);
  /// `seconds` is simulated time.
  void advance(double seconds);
  void step() { simulation_->clock().step(1); }
  /// Moves the clock to a whole step and completes pending moves, so that the run continues exactly
  /// as one resumed from here would.
  void snap_to_step();

  void set_brush(const Brush& brush);
  /// Removes the agents that are seen within `radius` pixels of `center`.
  void erase(const Projection& projection, Pixel center, double radius);
  /// `nullopt` returns control of the target to the scene.
  void move_hand(const std::optional<Vec3d>& position);
  /// `nullopt` removes the submarine.
  void launch_submarine(const std::optional<visual::CameraPose>& view);
  void steer(SteerInput input) { steer_input_ = input; }
  void select(std::optional<std::uint32_t> id) { selected_ = id; }

  /// `path` becomes the session's scene file.
  void save_scene(const std::filesystem::path& path);
  /// Returns a warning if it kept an earlier checkpoint of that name.
  std::optional<std::string> save_checkpoint(const std::filesystem::path& path);

  [[nodiscard]] RenderPacket render_packet(bool is_paused = false) const;
  [[nodiscard]] Measurements measurements() const;
  /// Excludes the tool objects.
  [[nodiscard]] const std::shared_ptr<const Scene>& scene() const { return scene_; }
  [[nodiscard]] const Simulation& simulation() const { return *simulation_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] double time() const { return simulation_->clock().time(); }
  [[nodiscard]] const std::optional<Submarine>& submarine() const {
    return tool_objects_.submarine;
  }
  [[nodiscard]] bool can_undo() const { return !undo_stack_.empty(); }
  [[nodiscard]] bool can_redo() const { return !redo_stack_.empty(); }
  [[nodiscard]] bool is_saved() const { return scene_ == saved_; }
  /// Whether running the scene from the start would reproduce the current state.
  [[nodiscard]] bool is_reproducible() const { return is_reproducible_; }

 private:
  using History = std::vector<std::shared_ptr<const Scene>>;

  struct ToolObjects {
    Brush brush;
    std::optional<Vec3d> hand;
    std::optional<Submarine> submarine;
  };

  void start(const Scene& scene, Checkpoint* checkpoint, const Options& options);
  void apply_scene(std::shared_ptr<const Scene> scene);
  void step_history(History& from, History& to);
  void update_simulation(const Scene& scene, const ToolObjects& objects);
  void update_packet();

  std::string name_;
  std::string text_;  ///< the scene file as last read, whose comments no undo takes back
  Overrides overrides_;
  double opened_at_ = 0;  ///< a checkpoint's time, which its `time.duration` includes
  std::optional<std::filesystem::file_time_type> modified_time_;  ///< of the scene file, if any
  Chunks opened_chunks_;  ///< of a checkpoint, whose in-memory meshes a restart needs too
  std::shared_ptr<const Scene> scene_;
  std::shared_ptr<const Scene> saved_;
  History undo_stack_;
  History redo_stack_;
  std::uint64_t gesture_ = 0;

  ToolObjects tool_objects_;
  SteerInput steer_input_;
  std::optional<std::uint32_t> selected_;
  std::unique_ptr<Simulation> simulation_;
  RenderPacket packet_;  ///< complete except for the frame
  bool is_reproducible_ = true;
};

}  // namespace shoal::viewer
