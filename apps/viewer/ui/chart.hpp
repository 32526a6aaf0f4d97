#pragma once

#include <imgui.h>

#include <span>
#include <vector>

#include "layers.hpp"

namespace shoal::viewer {

struct Curve {
  std::vector<ImVec2> points;
  ImU32 color;
};

/// Draws curves across the panel, between the values `low` and `high` on each axis. It labels the
/// vertical one, and marks its zero.
void draw_chart(std::span<const Curve> curves, ImVec2 low, ImVec2 high, float height);

}  // namespace shoal::viewer
