#include "visual/diagram.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/math/portable_math.hpp"
#include "core/geometry/lettering.hpp"

namespace shoal::visual {
namespace {

constexpr Color kOutlineColor = {10, 12, 18};
constexpr Color kClearRayColor = {110, 225, 140};
constexpr Color kBlockedRayColor = {255, 110, 100};
constexpr Color kSightColor = {236, 240, 246};

/// Draws the strokes from `first` on over a wider dark copy, so that they read on any background.
void add_outline(Diagram& diagram, std::size_t first, double margin) {
  Diagram outline(diagram.begin() + first, diagram.end());
  for (Stroke& stroke : outline)
    stroke = {stroke.from, stroke.to, stroke.width + 2 * margin, kOutlineColor, 0.45};
  diagram.insert(diagram.begin() + first, outline.begin(), outline.end());
}

/// Its positions are offsets from the agent.
class InspectionDrawer {
 public:
  InspectionDrawer(const AgentInspection& agent, const Projection& projection, double unit)
      : agent_(agent), projection_(projection), unit_(unit) {}

  void field_of_view(double radius, double degrees, Color color) {
    scalar::Algebra algebra;
    const bool is_2d = projection_.is_2d;
    const Vec3d ahead =
        radius * (algebra.is_zero(agent_.heading) ? Vec3d(1, 0, 0) : agent_.heading);
    const Vec3d side = radius * algebra.side_axis(ahead, algebra.up_axis(is_2d ? 2 : 3));
    const Vec3d up = cross(algebra.unit(ahead), side);
    const double turns = degrees / 360;
    arc({}, ahead, side, turns, {.width = 1.6, .color = color});
    if (!is_2d) arc({}, ahead, up, turns, {.width = 1.2, .color = color, .opacity = 0.45});
    if (turns >= 1) return;
    const Vec3d rim = portable::cos_turns(turns / 2) * ahead;
    const double width = portable::sin_turns(turns / 2);
    for (const double offset : {-width, width})
      line({}, rim + offset * side, {.width = 1.6, .color = color});
    if (!is_2d)
      arc(rim, width * side, width * up, 1, {.width = 1.2, .color = color, .opacity = 0.45});
  }

  void neighbor(const Vec3d& offset, Color color) {
    line({}, offset, {.color = color, .opacity = 0.4});
    ring(offset, 4 * unit_, {.width = 1.2, .color = color});
  }

  void ray(const RaySample& sample, double range) {
    line({}, (range * sample.free_fraction) * sample.direction,
         sample.is_clear ? Stroke{.width = 2, .color = kClearRayColor}
                         : Stroke{.color = kBlockedRayColor, .opacity = 0.7});
  }

  void arrow(const Vec3d& offset, Color color) {
    const auto start = project({});
    const auto end = project(offset);
    const double size = start && end ? std::hypot(end->x - start->x, end->y - start->y) : 0;
    if (size < 3 * unit_) return;
    const double head = std::min(10 * unit_, 0.6 * size) / size;
    const Pixel back{head * (start->x - end->x), head * (start->y - end->y)};
    const std::size_t first = diagram.size();
    diagram.push_back({*start, *end, 3 * unit_, color});
    for (const double side : {-0.55, 0.55}) {
      diagram.push_back({*end,
                         {end->x + back.x + side * back.y, end->y + back.y - side * back.x},
                         3 * unit_,
                         color});
    }
    add_outline(diagram, first, unit_);
  }

  /// A circle that faces the camera, with its radius in pixels.
  void ring(const Vec3d& center, double radius, const Stroke& style) {
    const double meters = radius / projection_.pixels_per_meter(agent_.position + center);
    arc(center, meters * projection_.pose.right, meters * projection_.pose.up, 1, style,
        radius < 8 * unit_ ? 10 : 40);
  }

  Diagram diagram;

 private:
  [[nodiscard]] std::optional<Pixel> project(const Vec3d& offset) const {
    const std::optional<Pixel> pixel = projection_.project(agent_.position + offset);
    return pixel && std::hypot(pixel->x, pixel->y) < 1e5 ? pixel : std::nullopt;
  }

  /// The width of `style` is in units.
  void line(const Vec3d& from, const Vec3d& to, const Stroke& style) {
    const auto start = project(from);
    const auto end = project(to);
    if (start && end)
      diagram.push_back({*start, *end, style.width * unit_, style.color, style.opacity});
  }

  void arc(const Vec3d& center, const Vec3d& first, const Vec3d& second, double turns,
           const Stroke& style, int segments = 64) {
    const auto at = [&](int k) {
      const double angle = turns * (static_cast<double>(k) / segments - 0.5);
      return center + portable::cos_turns(angle) * first + portable::sin_turns(angle) * second;
    };
    for (int k = 0; k < segments; ++k) line(at(k), at(k + 1), style);
  }

  const AgentInspection& agent_;
  const Projection& projection_;
  double unit_;
};

void blend_over(std::uint8_t* pixel, Color color, double opacity) {
  const double behind = (1 - opacity) * pixel[3] / 255;
  for (int c = 0; c < 3; ++c)
    pixel[c] = std::lround((opacity * color[c] + behind * pixel[c]) / (opacity + behind));
  pixel[3] = std::lround(255 * (opacity + behind));
}

void draw_stroke(const Stroke& stroke, Image& image) {
  const double reach = std::max(stroke.width, 1.0) / 2 + 0.5;
  const Vec3d from(stroke.from.x, stroke.from.y, 0);
  const Vec3d along = Vec3d(stroke.to.x, stroke.to.y, 0) - from;
  const auto within = [](double coordinate, int side) {
    return static_cast<int>(std::clamp<double>(coordinate, 0, side));
  };
  const auto x_at = [&](double y, double level_end) {
    return from.x + along.x * (std::abs(along.y) < 1e-9
                                   ? level_end
                                   : std::clamp((y - from.y) / along.y, 0.0, 1.0));
  };
  const int bottom = within(from.y + std::max(along.y, 0.0) + reach + 1, image.height);
  for (int y = within(from.y + std::min(along.y, 0.0) - reach, image.height); y < bottom; ++y) {
    const auto [left, right] = std::minmax({x_at(y - reach, 0), x_at(y + 1 + reach, 1)});
    for (int x = within(left - reach, image.width); x < within(right + reach + 1, image.width);
         ++x) {
      const Vec3d offset = Vec3d(x + 0.5, y + 0.5, 0) - from;
      const double distance =
          length(offset - scalar::Algebra().closest_on_segment(along, offset) * along);
      const double opacity =
          stroke.opacity * std::min(stroke.width, 1.0) * std::min(reach - distance, 1.0);
      if (opacity > 0)
        blend_over(&image.rgba[4 * (static_cast<std::size_t>(y) * image.width + x)], stroke.color,
                   opacity);
    }
  }
}

}  // namespace

Color term_color(std::size_t number) {
  constexpr std::array<Color, 11> kColors = {{{255, 130, 220},
                                              {90, 220, 255},
                                              {255, 200, 80},
                                              {190, 255, 110},
                                              {185, 160, 255},
                                              {255, 150, 90},
                                              {255, 255, 255},
                                              {40, 200, 160},
                                              {90, 130, 255},
                                              {235, 60, 80},
                                              {170, 140, 110}}};
  return kColors[number % kColors.size()];
}

Diagram diagram_of(const AgentInspection& agent, const Projection& projection, double unit) {
  if (!projection.project(agent.position)) return {};
  InspectionDrawer drawer(agent, projection, unit);
  std::vector<Vec3d> arrows;
  double strongest = 1e-30;
  for (const BehaviorInfluence& influence : agent.influences) {
    const Color color = influence.terms.size() == 1 ? term_color(arrows.size()) : kSightColor;
    if (influence.radius) drawer.field_of_view(*influence.radius, influence.view_angle, color);
    for (const Vec3d& offset : influence.neighbors) drawer.neighbor(offset, color);
    for (const RaySample& sample : influence.rays) drawer.ray(sample, influence.range);
    for (const BehaviorInfluence::Term& term : influence.terms) {
      arrows.push_back(term.acceleration);
      strongest = std::max(strongest, length(term.acceleration));
    }
  }
  const double scale = projection.pixels_per_meter(agent.position);
  for (std::size_t k = 0; k < arrows.size(); ++k)
    drawer.arrow((90 * unit / scale / strongest) * arrows[k], term_color(k));
  drawer.ring({}, std::max(agent.radius * scale, 4 * unit) + 3 * unit, {.width = 2});
  return std::move(drawer.diagram);
}

void add_legend(Diagram& diagram, const AgentInspection& agent, ImageSize size) {
  const double height = size.height / 55.0;
  std::vector<std::string_view> names;
  for (const BehaviorInfluence& influence : agent.influences) {
    for (const BehaviorInfluence::Term& term : influence.terms) names.emplace_back(term.name);
  }
  for (std::size_t k = 0; k < names.size(); ++k) {
    const auto rows_below = static_cast<double>(names.size() - k);
    add_text(diagram, names[k], {2 * height, size.height - (2 * rows_below + 0.5) * height}, height,
             term_color(k));
  }
}

void add_text(Diagram& diagram, std::string_view text, Pixel start, double height, Color color) {
  constexpr double kThickness = 0.15;
  // A slash is as tall as any letter, so that every text has the same baseline.
  std::vector<std::array<Vec3d, 2>> strokes = letter_strokes("/" + std::string(text), kThickness);
  const double left = strokes.front()[1].x;
  const std::size_t first = diagram.size();
  const auto place = [&](const Vec3d& point) {
    return Pixel{start.x + height * (point.x - left), start.y - height * point.y};
  };
  for (const auto& [from, to] : std::span(strokes).subspan(1))
    diagram.push_back({place(from), place(to), kThickness * height, color});
  add_outline(diagram, first, 0.12 * height);
}

void draw_diagram(const Diagram& diagram, Image& image) {
  for (const Stroke& stroke : diagram) draw_stroke(stroke, image);
}

}  // namespace shoal::visual
