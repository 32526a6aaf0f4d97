#include "viewer/ui/agent_overlay.hpp"

#include <fmt/core.h>

#include <cmath>

#include "viewer/ui/theme.hpp"
#include "visual/diagram.hpp"

namespace shoal::viewer {

std::optional<ImVec2> ImagePlacement::project(const Vec3d& point) const {
  const std::optional<Pixel> pixel = projection.project(point);
  if (!pixel || std::hypot(pixel->x, pixel->y) > 1e5) return std::nullopt;
  return ImVec2(corner.x + scale * static_cast<float>(pixel->x),
                corner.y + scale * static_cast<float>(pixel->y));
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
  const auto in_window = [&](Pixel pixel) {
    return ImVec2(placement.corner.x + placement.scale * static_cast<float>(pixel.x),
                  placement.corner.y + placement.scale * static_cast<float>(pixel.y));
  };
  for (const visual::Stroke& stroke :
       visual::diagram_of(agent, placement.projection, ems(1) / 16 / placement.scale)) {
    ImGui::GetWindowDrawList()->AddLine(
        in_window(stroke.from), in_window(stroke.to),
        with_alpha(to_imgui_color(stroke.color), std::lround(255 * stroke.opacity)),
        placement.scale * static_cast<float>(stroke.width));
  }
  draw_label({center->x + ems(1.4F), center->y - ems(1.8F)}, fmt::format("{}", agent.id), kWhite);
}

}  // namespace shoal::viewer
