#include "viewer/ui/theme.hpp"

#include <filesystem>

#include "viewer/ui/probe.hpp"

namespace shoal::viewer {
namespace {

void load_font(const char* name, float size, float scale) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  // Latin, Greek and Cyrillic, for the names of species and files.
  static constexpr std::array<ImWchar, 7> kRanges = {0x20, 0x17F, 0x370, 0x4FF, 0x2010, 0x2027, 0};
  for (const char* folder : {"truetype/dejavu", "dejavu-sans-fonts", "TTF", "dejavu"}) {
    const auto file = std::filesystem::path("/usr/share/fonts") / folder / name;
    if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) continue;
    atlas.AddFontFromFileTTF(file.c_str(), size * scale, nullptr, kRanges.data());
    return;
  }
  ImFontConfig config;
  config.SizePixels = 13 * scale;
  atlas.AddFontDefault(&config);
}

}  // namespace

ImFont* code_font() { return ImGui::GetIO().Fonts->Fonts.back(); }

void apply_theme(float scale) {
  load_font("DejaVuSans.ttf", 15, scale);
  load_font("DejaVuSansMono.ttf", 13, scale);
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowBorderSize = 0;
  style.WindowPadding = {10, 6};
  style.FramePadding = {7, 4};
  style.ItemSpacing = {6, 5};
  style.ItemInnerSpacing = {2, 4};
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 3;
  style.GrabMinSize = 7;
  style.ScrollbarSize = 11;
  style.IndentSpacing = 0;
  style.ScaleAllSizes(scale);

  const auto set_colors = [&](ImU32 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
  };
  set_colors(kWhite, {ImGuiCol_Text});
  set_colors(kDim, {ImGuiCol_TextDisabled});
  set_colors(IM_COL32(24, 27, 34, 255), {ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg, ImGuiCol_Tab});
  set_colors(IM_COL32(32, 36, 46, 255), {ImGuiCol_PopupBg});
  set_colors(IM_COL32(39, 44, 56, 255), {ImGuiCol_FrameBg});
  set_colors(IM_COL32(52, 60, 77, 255), {ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_FrameBgHovered,
                                         ImGuiCol_FrameBgActive, ImGuiCol_TitleBgActive});
  set_colors(IM_COL32(66, 82, 110, 255),
             {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered});
  set_colors(IM_COL32(44, 104, 168, 255), {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive,
                                           ImGuiCol_TabActive, ImGuiCol_SliderGrab});
  set_colors(kAccent, {ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark});
  set_colors(IM_COL32(0, 0, 0, 110), {ImGuiCol_ModalWindowDimBg});
}

void text(std::string_view content, ImU32 color) {
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::TextUnformatted(content.data(), content.data() + content.size());
  ImGui::PopStyleColor();
}

void paragraph(std::string_view content, ImU32 color) {
  ImGui::PushTextWrapPos();
  text(content, color);
  ImGui::PopTextWrapPos();
}

void tooltip(std::string_view content) {
  if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyItemActive())
    return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(ems(22));
  text(content);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

bool button(const std::string& label, std::string_view help, bool is_highlighted, bool is_enabled) {
  const ImVec4* colors = ImGui::GetStyle().Colors;
  ImGui::PushStyleColor(ImGuiCol_Button,
                        colors[is_highlighted ? ImGuiCol_ButtonActive : ImGuiCol_Button]);
  ImGui::BeginDisabled(!is_enabled);
  const bool is_pressed = ImGui::Button(label.c_str());
  ImGui::EndDisabled();
  ImGui::PopStyleColor();
  probe_mark(label);
  tooltip(help);
  return is_pressed;
}

}  // namespace shoal::viewer
