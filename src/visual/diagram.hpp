#pragma once

#include <string_view>
#include <vector>

#include "core/model/state/agent_inspection.hpp"
#include "visual/projection.hpp"

namespace shoal::visual {

/// A line with round ends, in an image.
struct Stroke {
  Pixel from;
  Pixel to;
  double width = 1;  ///< in pixels
  Color color{255, 255, 255};
  double opacity = 1;
};

/// Strokes in the order in which to draw them.
using Diagram = std::vector<Stroke>;

/// The color of an inspection's arrow, counted over all its behaviors' terms.
Color term_color(std::size_t number);

/// What an agent sees and what steers it: its field of view, neighbors and rays, and an arrow for
/// each term of its behaviors. `unit` is the width of a thin line.
Diagram diagram_of(const AgentInspection& agent, const Projection& projection, double unit);
/// The names of those arrows, in the lower left corner.
void add_legend(Diagram& diagram, const AgentInspection& agent, ImageSize size);
/// One line of text from `start`, which is level with its middle. It skips what the font lacks.
void add_text(Diagram& diagram, std::string_view text, Pixel start, double height, Color color);

/// Draws antialiased strokes over an image with straight alpha.
void draw_diagram(const Diagram& diagram, Image& image);

}  // namespace shoal::visual
