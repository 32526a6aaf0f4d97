#pragma once

#include "viewer/ui/files.hpp"

namespace shoal::viewer {

/// The buttons along the top, each with a keyboard shortcut.
void draw_toolbar(Desk& desk, Files& files);
/// The statistics along the bottom.
void draw_status(const Desk& desk);
/// Draws the tool settings and the latest message over the viewport, whose top left is `corner`.
void draw_notices(Desk& desk, ImVec2 corner, float width);

}  // namespace shoal::viewer
