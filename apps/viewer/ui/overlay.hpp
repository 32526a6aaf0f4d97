#pragma once

#include <imgui.h>

#include "viewer/session/inspection.hpp"
#include "viewer/session/lens.hpp"

namespace shoal::viewer {

/// The position and scale of the rendered image in the window.
struct Framing {
  core::live::Lens lens;
  ImVec2 corner;
  float scale = 1;  ///< window pixels per image pixel

  [[nodiscard]] std::optional<ImVec2> project(const core::Point& point) const;
  [[nodiscard]] core::live::Pixel pixel_at(ImVec2 point) const {
    return {(point.x - corner.x) / scale, (point.y - corner.y) / scale};
  }
};

ImU32 color_of_influence(std::size_t number);

/// Draws the selected agent's field of view, neighbors, rays and accelerations over the image.
void draw_inspection(const core::live::Inspection& agent, const Framing& framing);
/// Draws text on a dark background, so that it is legible over any image.
void draw_label(ImVec2 at, const std::string& words, ImU32 color);

}  // namespace shoal::viewer
