#pragma once

#include <map>
#include <optional>

#include "viewer/session/sim_thread.hpp"
#include "viewer/ui/window.hpp"

namespace shoal::viewer {

/// What is typed in a code editor, which may not be what runs.
struct CodeDraft {
  std::string text;
  std::string running;  ///< as of the last frame
  std::string mistake;
  std::optional<double> typed_at;  ///< unless it has been tried since
  bool is_focused = false;
  std::shared_ptr<const Scene> scene;  ///< as of the last frame
};

/// State and actions that all parts of the UI share. Used only on the UI thread.
struct UiState {
  /// Sends a command that needs only the session.
  void send(std::function<void(Session&)> command, std::string coalesce_key = {});
  /// Sends a scene edit. All the edits of one mouse drag are undone together.
  void edit(std::function<void(Scene&, const Model&)> change, std::string coalesce_key = {});
  void set_playing(bool is_playing);
  void open(const std::string& name);
  /// The scene pauses behind it.
  void show_gallery(bool is_shown);
  void set_draft(bool is_now_draft);
  /// Shows the spiral diagram, or with `std::nullopt` returns to the scene.
  void show_spiral(std::optional<Table> keys);
  /// `std::nullopt` restores the scene's camera.
  void override_camera(const std::optional<visual::CameraPose>& pose);

  /// The color that the renderer uses, if it is known yet, or else the model's.
  [[nodiscard]] Color species_color(std::size_t species) const;

  SimThread& sim_thread;
  const UiNotifier& notifier;
  Window& window;
  std::shared_ptr<const SessionStatus> status;
  std::shared_ptr<const RenderedFrame> rendered;  ///< null before the first frame
  double frame_rate = 0;
  std::uint64_t frames_shown = 0;
  Message message;
  double message_time = 0;

  std::optional<visual::CameraPose> camera_override;
  std::optional<Table> spiral;
  Tool tool = Tool::kLook;
  float brush_radius = 0.15F;  ///< as a fraction of the viewport's height
  std::size_t emitted_species = 0;
  bool shows_gallery = false;
  bool resumes_after_gallery = true;
  bool is_draft = false;
  bool shows_panel = true;
  bool shows_handles = true;
  std::string requested_tab;  ///< the tab to select on the next frame
  std::uint64_t gesture = 0;  ///< counts mouse presses, to group edits for undo
  std::map<std::string, Bounds> slider_ranges;
  std::map<std::string, CodeDraft> code_drafts;  ///< by the key's path
};

}  // namespace shoal::viewer
