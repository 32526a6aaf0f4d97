#include "viewer/ui/overlay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "viewer/ui/theme.hpp"

namespace shoal::viewer {
namespace {

using core::Point;
using core::live::Influence;
using core::live::Inspection;

constexpr double kTurn = 2 * std::numbers::pi;

/// Draws world-space lines around one agent into the ImGui draw list.
class Sketch {
 public:
  Sketch(const Inspection& agent, const Framing& framing) : agent_(agent), framing_(framing) {}

  /// All positions are offsets from the agent.
  void line(const Point& from, const Point& to, ImU32 color, float width = 1) const {
    const auto start = framing_.project(agent_.position + from);
    const auto end = framing_.project(agent_.position + to);
    if (start && end) canvas_.AddLine(*start, *end, color, width);
  }

  void arc(const Point& middle, const Point& first, const Point& second, double turns,
           ImU32 color) const {
    constexpr int kPieces = 48;
    const auto at = [&](int k) {
      const double angle = kTurn * turns * (static_cast<double>(k) / kPieces - 0.5);
      return middle + std::cos(angle) * first + std::sin(angle) * second;
    };
    for (int k = 0; k < kPieces; ++k) line(at(k), at(k + 1), color, 1.5F);
  }

  void field_of_view(const Influence& influence, ImU32 color) const {
    core::scalar::Algebra algebra;
    const bool is_flat = framing_.lens.is_flat;
    const double radius = influence.radius.value_or(0);
    const Point ahead =
        radius * (algebra.is_zero(agent_.heading) ? Point(1, 0, 0) : agent_.heading);
    const Point side = radius * algebra.level_side(ahead, algebra.sky_of(is_flat ? 2 : 3));
    const Point up = cross(algebra.unit(ahead), side);
    const double turns = influence.view_angle / 360;
    arc({}, ahead, side, turns, color);
    if (!is_flat) arc({}, ahead, up, turns, faded(color, 110));
    if (turns >= 1) return;
    const Point rim = std::cos(kTurn * turns / 2) * ahead;
    const double width = std::sin(kTurn * turns / 2);
    for (const double sense : {-width, width}) line({}, rim + sense * side, color, 1.5F);
    if (!is_flat) arc(rim, width * side, width * up, 1, faded(color, 110));
  }

  void neighbors(const Influence& influence, ImU32 color) const {
    for (const Point& offset : influence.neighbors) {
      line({}, offset, faded(color, 90));
      if (const auto at = framing_.project(agent_.position + offset))
        canvas_.AddCircle(*at, 3.5F, color);
    }
  }

  void rays(const Influence& influence) const {
    for (const auto& glimpse : influence.glimpses) {
      line({}, (influence.range * glimpse.share) * glimpse.way,
           glimpse.is_clear ? kGreen : faded(kRed, 170), glimpse.is_clear ? 2 : 1);
    }
  }

  void arrow(const Point& offset, ImU32 color) const {
    const auto start = framing_.project(agent_.position);
    const auto end = framing_.project(agent_.position + offset);
    if (!start || !end) return;
    const float length = std::hypot(end->x - start->x, end->y - start->y);
    if (length < 3) return;
    const ImVec2 way((end->x - start->x) / length * ems(0.6F),
                     (end->y - start->y) / length * ems(0.6F));
    canvas_.AddLine(*start, *end, IM_COL32(0, 0, 0, 150), 5);
    canvas_.AddLine(*start, *end, color, 3);
    canvas_.AddTriangleFilled({end->x + way.x, end->y + way.y},
                              {end->x - 0.6F * way.y, end->y + 0.6F * way.x},
                              {end->x + 0.6F * way.y, end->y - 0.6F * way.x}, color);
  }

 private:
  const Inspection& agent_;
  const Framing& framing_;
  ImDrawList& canvas_ = *ImGui::GetWindowDrawList();
};

}  // namespace

std::optional<ImVec2> Framing::project(const Point& point) const {
  const std::optional<core::live::Pixel> pixel = lens.project(point);
  if (!pixel || std::hypot(pixel->x, pixel->y) > 1e5) return std::nullopt;
  return ImVec2(corner.x + scale * static_cast<float>(pixel->x),
                corner.y + scale * static_cast<float>(pixel->y));
}

ImU32 color_of_influence(std::size_t number) {
  constexpr std::array<ImU32, 5> kColors = {
      IM_COL32(90, 220, 255, 255), kAmber, IM_COL32(255, 130, 220, 255),
      IM_COL32(190, 255, 110, 255), IM_COL32(185, 160, 255, 255)};
  return kColors[number % kColors.size()];
}

void draw_label(ImVec2 at, const std::string& words, ImU32 color) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const ImVec2 size = ImGui::CalcTextSize(words.c_str());
  canvas.AddRectFilled({at.x - 5, at.y - 3}, {at.x + size.x + 5, at.y + size.y + 3},
                       IM_COL32(12, 14, 20, 190), 3);
  canvas.AddText(at, color, words.c_str());
}

void draw_inspection(const Inspection& agent, const Framing& framing) {
  const std::optional<ImVec2> middle = framing.project(agent.position);
  if (!middle) return;
  const Sketch sketch(agent, framing);
  const double pixels_per_meter = framing.scale * framing.lens.pixels_per_meter(agent.position);
  double hardest = 1e-30;
  for (std::size_t k = 0; k < agent.influences.size(); ++k) {
    const Influence& influence = agent.influences[k];
    if (influence.radius) sketch.field_of_view(influence, color_of_influence(k));
    sketch.neighbors(influence, color_of_influence(k));
    sketch.rays(influence);
    hardest = std::max(hardest, length(influence.acceleration));
  }
  for (std::size_t k = 0; k < agent.influences.size(); ++k) {
    sketch.arrow((ems(5) / pixels_per_meter / hardest) * agent.influences[k].acceleration,
                 color_of_influence(k));
  }
  const float radius = std::max(static_cast<float>(agent.body * pixels_per_meter), 4.0F) + 3;
  ImGui::GetWindowDrawList()->AddCircle(*middle, radius, kWhite, 0, 2);
  draw_label({middle->x + radius + 8, middle->y - radius - ems(1)}, fmt::format("{}", agent.id),
             kWhite);
}

}  // namespace shoal::viewer
