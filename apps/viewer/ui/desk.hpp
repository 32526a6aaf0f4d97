#pragma once

#include <map>
#include <optional>

#include "viewer/session/player.hpp"
#include "viewer/ui/window.hpp"

namespace shoal::viewer {

namespace live = core::live;

/// State and actions that all parts of the UI share. Used only on the UI thread.
struct Desk {
  using Session = live::Session;

  /// Sends a command that needs only the session.
  void send(std::function<void(Session&)> command, std::string topic = {});
  /// Sends a scene edit. All the edits of one mouse drag are undone together.
  void edit(std::function<void(core::Scene&, const core::Model&)> change, std::string topic = {});
  void play(bool is_playing);
  void open(const std::string& name);
  /// Shows the spiral diagram, or with `std::nullopt` returns to the scene.
  void show_spiral(std::optional<core::Table> keys);
  /// `std::nullopt` restores the scene's camera.
  void aim(const std::optional<core::Shot>& shot);

  /// The color that the renderer uses, if it is known yet, or else the model's.
  [[nodiscard]] core::Color color_of(std::size_t species) const;

  live::Player& player;
  const live::Listener& listener;
  Window& window;
  std::shared_ptr<const live::Status> status;
  std::shared_ptr<const live::Picture> picture;  ///< null before the first frame
  double frame_rate = 0;
  std::uint64_t pictures_shown = 0;
  live::Message message;
  double message_time = 0;

  std::optional<core::Shot> own_shot;
  std::optional<core::Table> spiral;
  live::Tool tool = live::Tool::kLook;
  float brush = 0.15F;  ///< as a fraction of the viewport's height
  std::size_t emitted_species = 0;
  bool shows_panel = true;
  bool shows_handles = true;
  std::string wanted_tab;     ///< the tab to select on the next frame
  std::uint64_t gesture = 0;  ///< counts mouse presses, to group edits for undo
  std::map<std::string, core::Bounds> slider_ranges;
};

}  // namespace shoal::viewer
