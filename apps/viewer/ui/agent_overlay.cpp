#include "viewer/ui/agent_overlay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "viewer/ui/theme.hpp"

namespace shoal::viewer {
namespace {

constexpr double kFullTurn = 2 * std::numbers::pi;

/// Draws world-space lines around one agent into the ImGui draw list.
class AgentOverlay {
 public:
  AgentOverlay(const AgentInspection& agent, const ImagePlacement& placement)
      : agent_(agent), placement_(placement) {}

  /// All positions are offsets from the agent.
  void line(const Vec3d& from, const Vec3d& to, ImU32 color, float width = 1) const {
    const auto start = placement_.project(agent_.position + from);
    const auto end = placement_.project(agent_.position + to);
    if (start && end) draw_list_.AddLine(*start, *end, color, width);
  }

  void arc(const Vec3d& center, const Vec3d& first, const Vec3d& second, double turns,
           ImU32 color) const {
    constexpr int kSegments = 48;
    const auto at = [&](int k) {
      const double angle = kFullTurn * turns * (static_cast<double>(k) / kSegments - 0.5);
      return center + std::cos(angle) * first + std::sin(angle) * second;
    };
    for (int k = 0; k < kSegments; ++k) line(at(k), at(k + 1), color, 1.5F);
  }

  void field_of_view(const BehaviorInfluence& influence, ImU32 color) const {
    scalar::Algebra algebra;
    const bool is_2d = placement_.projection.is_2d;
    const double radius = influence.radius.value_or(0);
    const Vec3d ahead =
        radius * (algebra.is_zero(agent_.heading) ? Vec3d(1, 0, 0) : agent_.heading);
    const Vec3d side = radius * algebra.side_axis(ahead, algebra.up_axis(is_2d ? 2 : 3));
    const Vec3d up = cross(algebra.unit(ahead), side);
    const double turns = influence.view_angle / 360;
    arc({}, ahead, side, turns, color);
    if (!is_2d) arc({}, ahead, up, turns, with_alpha(color, 110));
    if (turns >= 1) return;
    const Vec3d rim = std::cos(kFullTurn * turns / 2) * ahead;
    const double width = std::sin(kFullTurn * turns / 2);
    for (const double offset : {-width, width}) line({}, rim + offset * side, color, 1.5F);
    if (!is_2d) arc(rim, width * side, width * up, 1, with_alpha(color, 110));
  }

  void neighbors(const BehaviorInfluence& influence, ImU32 color) const {
    for (const Vec3d& offset : influence.neighbors) {
      line({}, offset, with_alpha(color, 90));
      if (const auto at = placement_.project(agent_.position + offset))
        draw_list_.AddCircle(*at, 3.5F, color);
    }
  }

  void rays(const BehaviorInfluence& influence) const {
    for (const auto& ray : influence.rays) {
      line({}, (influence.range * ray.free_fraction) * ray.direction,
           ray.is_clear ? kGreen : with_alpha(kRed, 170), ray.is_clear ? 2 : 1);
    }
  }

  void arrow(const Vec3d& offset, ImU32 color) const {
    const auto start = placement_.project(agent_.position);
    const auto end = placement_.project(agent_.position + offset);
    if (!start || !end) return;
    const float length = std::hypot(end->x - start->x, end->y - start->y);
    if (length < 3) return;
    const ImVec2 head((end->x - start->x) / length * ems(0.6F),
                      (end->y - start->y) / length * ems(0.6F));
    draw_list_.AddLine(*start, *end, IM_COL32(0, 0, 0, 150), 5);
    draw_list_.AddLine(*start, *end, color, 3);
    draw_list_.AddTriangleFilled({end->x + head.x, end->y + head.y},
                                 {end->x - 0.6F * head.y, end->y + 0.6F * head.x},
                                 {end->x + 0.6F * head.y, end->y - 0.6F * head.x}, color);
  }

 private:
  const AgentInspection& agent_;
  const ImagePlacement& placement_;
  ImDrawList& draw_list_ = *ImGui::GetWindowDrawList();
};

}  // namespace

std::optional<ImVec2> ImagePlacement::project(const Vec3d& point) const {
  const std::optional<Pixel> pixel = projection.project(point);
  if (!pixel || std::hypot(pixel->x, pixel->y) > 1e5) return std::nullopt;
  return ImVec2(corner.x + scale * static_cast<float>(pixel->x),
                corner.y + scale * static_cast<float>(pixel->y));
}

ImU32 influence_color(std::size_t number) {
  constexpr std::array<ImU32, 5> kColors = {
      IM_COL32(90, 220, 255, 255), kAmber, IM_COL32(255, 130, 220, 255),
      IM_COL32(190, 255, 110, 255), IM_COL32(185, 160, 255, 255)};
  return kColors[number % kColors.size()];
}

void draw_label(ImVec2 at, const std::string& label, ImU32 color) {
  ImDrawList& draw_list = *ImGui::GetWindowDrawList();
  const ImVec2 size = ImGui::CalcTextSize(label.c_str());
  draw_list.AddRectFilled({at.x - 5, at.y - 3}, {at.x + size.x + 5, at.y + size.y + 3},
                          IM_COL32(12, 14, 20, 190), 3);
  draw_list.AddText(at, color, label.c_str());
}

void draw_inspection(const AgentInspection& agent, const ImagePlacement& placement) {
  const std::optional<ImVec2> center = placement.project(agent.position);
  if (!center) return;
  const AgentOverlay overlay(agent, placement);
  const double pixels_per_meter =
      placement.scale * placement.projection.pixels_per_meter(agent.position);
  double max_acceleration = 1e-30;
  for (std::size_t k = 0; k < agent.influences.size(); ++k) {
    const BehaviorInfluence& influence = agent.influences[k];
    if (influence.radius) overlay.field_of_view(influence, influence_color(k));
    overlay.neighbors(influence, influence_color(k));
    overlay.rays(influence);
    max_acceleration = std::max(max_acceleration, length(influence.acceleration));
  }
  for (std::size_t k = 0; k < agent.influences.size(); ++k) {
    overlay.arrow((ems(5) / pixels_per_meter / max_acceleration) * agent.influences[k].acceleration,
                  influence_color(k));
  }
  const float radius = std::max(static_cast<float>(agent.radius * pixels_per_meter), 4.0F) + 3;
  ImGui::GetWindowDrawList()->AddCircle(*center, radius, kWhite, 0, 2);
  draw_label({center->x + radius + 8, center->y - radius - ems(1)}, fmt::format("{}", agent.id),
             kWhite);
}

}  // namespace shoal::viewer
