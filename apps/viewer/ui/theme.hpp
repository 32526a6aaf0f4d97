#pragma once

#include <imgui.h>

#include <string>
#include <string_view>

#include "core/base/color.hpp"
#include "layers.hpp"

/// The UI's colors and style, and small shared widgets.
namespace shoal::viewer {

inline constexpr ImU32 kAccent = IM_COL32(70, 150, 230, 255);
inline constexpr ImU32 kAmber = IM_COL32(255, 200, 80, 255);
inline constexpr ImU32 kRed = IM_COL32(255, 110, 100, 255);
inline constexpr ImU32 kGreen = IM_COL32(110, 225, 140, 255);
inline constexpr ImU32 kDim = IM_COL32(150, 158, 172, 255);
inline constexpr ImU32 kWhite = IM_COL32(236, 240, 246, 255);

/// `scale` is the display's content scale.
void apply_theme(float scale);

/// Of fixed width.
ImFont* code_font();

/// Converts font heights, the UI's unit of size, to pixels.
inline float ems(float count) { return count * ImGui::GetFontSize(); }
inline ImU32 to_imgui_color(Color color) { return IM_COL32(color[0], color[1], color[2], 255); }
inline ImU32 with_alpha(ImU32 color, unsigned alpha) {
  return (color & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT;
}

void text(std::string_view content, ImU32 color = kWhite);
/// Text that wraps at the edge of the panel.
void paragraph(std::string_view content, ImU32 color = kDim);
/// Shown while the mouse hovers over the last item.
void tooltip(std::string_view content);
/// A button with a tooltip. The probe records it under its label.
bool button(const std::string& label, std::string_view help, bool is_highlighted = false,
            bool is_enabled = true);

}  // namespace shoal::viewer
