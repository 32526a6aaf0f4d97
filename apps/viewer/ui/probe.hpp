#pragma once

#include <imgui.h>

#include <string>

/// If SHOAL_VIEW_PROBE names a file, each frame writes there what the window shows and where its
/// controls are, as JSON. That is how the tests and the benchmark see it.
namespace shoal::viewer {

struct Desk;

/// Names the last item, or a point, if it is in sight.
void mark(const std::string& name);
void mark(const std::string& name, ImVec2 point);

void write_probe(const Desk& desk);

}  // namespace shoal::viewer
