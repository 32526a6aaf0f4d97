#pragma once

#include <imgui.h>

#include "viewer/session/render_packet.hpp"

namespace shoal::viewer {

/// The position and scale of the rendered image in the window.
struct ImagePlacement {
  Projection projection;
  ImVec2 corner;
  float scale = 1;  ///< window pixels per image pixel

  [[nodiscard]] std::optional<ImVec2> project(const Vec3d& point) const;
  [[nodiscard]] Pixel pixel_at(ImVec2 point) const {
    return {(point.x - corner.x) / scale, (point.y - corner.y) / scale};
  }
};

/// Draws the selected agent's field of view, neighbors, rays and accelerations over the image.
void draw_inspection(const AgentInspection& agent, const ImagePlacement& placement);
/// Draws text on a dark background, so that it is legible over any image.
void draw_label(ImVec2 at, const std::string& label, ImU32 color);

}  // namespace shoal::viewer
