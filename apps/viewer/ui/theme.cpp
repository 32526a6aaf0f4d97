#include "viewer/ui/theme.hpp"

#include <filesystem>

#include "viewer/ui/probe.hpp"

namespace shoal::viewer {
namespace {

void load_font(float scale) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  // Latin, Greek and Cyrillic, for the names of species and files.
  static constexpr std::array<ImWchar, 7> kRanges = {0x20, 0x17F, 0x370, 0x4FF, 0x2010, 0x2027, 0};
  for (const char* folder : {"truetype/dejavu", "dejavu-sans-fonts", "TTF", "dejavu"}) {
    const auto file = std::filesystem::path("/usr/share/fonts") / folder / "DejaVuSans.ttf";
    if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) continue;
    atlas.AddFontFromFileTTF(file.c_str(), 15 * scale, nullptr, kRanges.data());
    return;
  }
  ImFontConfig plain;
  plain.SizePixels = 13 * scale;
  atlas.AddFontDefault(&plain);
}

}  // namespace

void apply_theme(float scale) {
  load_font(scale);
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

  const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
  };
  paint(kWhite, {ImGuiCol_Text});
  paint(kDim, {ImGuiCol_TextDisabled});
  paint(IM_COL32(24, 27, 34, 255), {ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg, ImGuiCol_Tab});
  paint(IM_COL32(32, 36, 46, 255), {ImGuiCol_PopupBg});
  paint(IM_COL32(39, 44, 56, 255), {ImGuiCol_FrameBg});
  paint(IM_COL32(52, 60, 77, 255), {ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_FrameBgHovered,
                                    ImGuiCol_FrameBgActive, ImGuiCol_TitleBgActive});
  paint(IM_COL32(66, 82, 110, 255),
        {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered});
  paint(IM_COL32(44, 104, 168, 255),
        {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_TabActive, ImGuiCol_SliderGrab});
  paint(kAccent, {ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark});
  paint(IM_COL32(0, 0, 0, 110), {ImGuiCol_ModalWindowDimBg});
}

void text(std::string_view words, ImU32 color) {
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopStyleColor();
}

void paragraph(std::string_view words, ImU32 color) {
  ImGui::PushTextWrapPos();
  text(words, color);
  ImGui::PopTextWrapPos();
}

void tip(std::string_view words) {
  if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyItemActive())
    return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(ems(22));
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

bool button(const std::string& label, std::string_view help, bool is_lit, bool is_enabled) {
  const ImVec4* colors = ImGui::GetStyle().Colors;
  ImGui::PushStyleColor(ImGuiCol_Button, colors[is_lit ? ImGuiCol_ButtonActive : ImGuiCol_Button]);
  ImGui::BeginDisabled(!is_enabled);
  const bool is_pressed = ImGui::Button(label.c_str());
  ImGui::EndDisabled();
  ImGui::PopStyleColor();
  mark(label);
  tip(help);
  return is_pressed;
}

}  // namespace shoal::viewer
