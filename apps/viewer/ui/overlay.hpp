#pragma once

#include <imgui.h>

#include "viewer/session/inspection.hpp"
#include "viewer/session/lens.hpp"

namespace shoal::viewer {

/// Where a picture lies in the window.
struct Framing {
  core::live::Lens lens;
  ImVec2 corner;
  float scale = 1;  ///< the window's pixels to one of the picture's

  [[nodiscard]] std::optional<ImVec2> project(const core::Point& point) const;
  [[nodiscard]] core::live::Pixel pixel_at(ImVec2 point) const {
    return {(point.x - corner.x) / scale, (point.y - corner.y) / scale};
  }
};

ImU32 color_of_influence(std::size_t number);

/// Over the picture: the agent, what it sees, and what steers it.
void draw_inspection(const core::live::Inspection& agent, const Framing& framing);
/// With a dark backing, so that it can be read over anything.
void draw_label(ImVec2 at, const std::string& words, ImU32 color);

}  // namespace shoal::viewer
