#include "viewer/ui/chart.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "viewer/ui/theme.hpp"

namespace shoal::viewer {

void draw_chart(std::span<const Curve> curves, ImVec2 low, ImVec2 high, float height) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = std::max(ImGui::GetContentRegionAvail().x, 1.0F);
  ImGui::Dummy({width, height});
  if (!ImGui::IsItemVisible()) return;
  const float margin = ems(0.25F);
  const auto fraction = [](float value, float from, float to) {
    return to > from ? std::clamp((value - from) / (to - from), 0.0F, 1.0F) : 0.5F;
  };
  const auto place = [&](ImVec2 point) {
    return ImVec2(
        corner.x + width * fraction(point.x, low.x, high.x),
        corner.y + height - margin - (height - 2 * margin) * fraction(point.y, low.y, high.y));
  };
  ImDrawList& draw_list = *ImGui::GetWindowDrawList();
  draw_list.AddRectFilled(corner, {corner.x + width, corner.y + height}, IM_COL32(14, 16, 22, 255),
                          3);
  if (low.y < 0 && high.y > 0)
    draw_list.AddLine(place({low.x, 0}), place({high.x, 0}), with_alpha(kDim, 110));
  const auto label = [&](float value, float y) {
    draw_list.AddText(ImGui::GetFont(), ems(0.8F), {corner.x + margin, y}, kDim,
                      fmt::format("{:.4g}", value).c_str());
  };
  label(high.y, corner.y + 1);
  label(low.y, corner.y + height - ems(0.9F));
  for (const Curve& curve : curves) {
    std::vector<ImVec2> points(curve.points.size());
    std::ranges::transform(curve.points, points.begin(), place);
    draw_list.AddPolyline(points.data(), static_cast<int>(points.size()), curve.color, 0, 1.5F);
  }
}

}  // namespace shoal::viewer
