#pragma once

#include "viewer/ui/file_actions.hpp"

namespace shoal::viewer {

/// The buttons along the top, each with a keyboard shortcut.
void draw_toolbar(UiState& ui, FileActions& files);
/// The statistics along the bottom.
void draw_status_bar(const UiState& ui);
/// Draws the tool settings and the latest message over the viewport, whose top left is `corner`.
void draw_notices(UiState& ui, ImVec2 corner, float width);

}  // namespace shoal::viewer
