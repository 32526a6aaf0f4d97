#pragma once

#include "viewer/ui/files.hpp"

namespace shoal::viewer {

/// The buttons along the top, each of which also has a key.
void draw_toolbar(Desk& desk, Files& files);
/// The figures along the bottom.
void draw_status(const Desk& desk);
/// Over the picture, whose top left corner is at `corner`: the last message, or a tool's settings.
void draw_notices(Desk& desk, ImVec2 corner, float width);

}  // namespace shoal::viewer
