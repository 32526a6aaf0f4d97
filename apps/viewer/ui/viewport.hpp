#pragma once

#include "viewer/ui/desk.hpp"
#include "viewer/ui/overlay.hpp"

namespace shoal::viewer {

/// Shows the rendered image, and handles the mouse and the submarine's keys in it.
class Viewport {
 public:
  explicit Viewport(Desk& desk) : desk_(desk) {}

  /// Fills the current ImGui window.
  void draw();

 private:
  /// The drag handle of a target or an obstacle.
  struct Handle {
    std::string path;  ///< of its `position` key
    core::Point place;
    core::Value position;
  };

  std::optional<Handle> draw_handles(const Framing& framing);
  void drag_handle(const Handle& handle, const Framing& framing);
  void use_tool(const Framing& framing, bool is_hovered);
  void move_view(const Framing& framing, bool is_hovered);
  void select(const Framing& framing);
  void steer();
  [[nodiscard]] std::string hint() const;

  Desk& desk_;
  ImVec2 size_;
  std::optional<Handle> held_;
  core::Point grip_;  ///< in world space
  bool is_touching_ = false;
  bool has_hand_ = false;
  live::Helm helm_;
};

}  // namespace shoal::viewer
