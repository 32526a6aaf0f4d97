#pragma once

#include <imgui.h>

#include <string>

#include "layers.hpp"

/// A test hook. If SHOAL_VIEW_PROBE names a file, each frame writes the viewer's state and the
/// positions of its controls there as JSON, for the tests and the benchmark.
namespace shoal::viewer {

struct UiState;

/// Records the position of the last ImGui item, if it is visible, or of a point.
void probe_mark(const std::string& name);
void probe_mark(const std::string& name, ImVec2 point);
/// Records what a widget shows, as JSON.
void probe_value(const std::string& name, const std::string& json);

void write_probe(const UiState& ui);

}  // namespace shoal::viewer
