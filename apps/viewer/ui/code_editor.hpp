#pragma once

#include "viewer/ui/table_editor.hpp"

namespace shoal::viewer {

/// A text box for `code` or `when`. Once typing pauses, text that compiles is applied. Otherwise
/// its mistake is shown below it, and the old code keeps running.
void draw_code_editor(const TableEditor& editor, Key key);

/// Asks for the name of a new parameter.
void draw_parameter_adder(const TableEditor& editor);

/// The width in pixels at which the editors show whole lines, in steps, so that it seldom changes.
float code_editor_width(const Scene& scene);

}  // namespace shoal::viewer
