#pragma once

#include "viewer/ui/agent_overlay.hpp"
#include "viewer/ui/ui_state.hpp"

namespace shoal::viewer {

/// Shows the rendered image, and handles the mouse and the submarine's keys in it.
class Viewport {
 public:
  explicit Viewport(UiState& ui) : ui_(ui) {}

  void resize(ImVec2 size);
  /// Fills the current ImGui window.
  void draw();

 private:
  /// The drag handle of a target or an obstacle.
  struct Handle {
    std::string path;  ///< of its `position` key
    Vec3d world_position;
    Value key_value;
  };

  std::optional<Handle> draw_handles(const ImagePlacement& placement);
  void drag_handle(const Handle& handle, const ImagePlacement& placement);
  void use_tool(const ImagePlacement& placement, bool is_hovered);
  void move_camera(const ImagePlacement& placement, bool is_hovered);
  void select_agent(const ImagePlacement& placement);
  void steer_submarine();
  [[nodiscard]] std::string hint() const;

  UiState& ui_;
  ImVec2 size_;
  std::optional<Handle> dragged_;
  Vec3d drag_start_;  ///< in world space
  bool is_brushing_ = false;
  bool has_hand_ = false;
  SteerInput steer_input_;
};

}  // namespace shoal::viewer
