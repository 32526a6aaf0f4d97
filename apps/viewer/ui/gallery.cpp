#include "viewer/ui/gallery.hpp"

#include <cmath>

#include "io/assets/images/image_file.hpp"
#include "viewer/ui/probe.hpp"
#include "viewer/ui/theme.hpp"

namespace shoal::viewer {

void Gallery::load_thumbnails() {
  using namespace std::string_view_literals;
  const std::map<std::string_view, std::string_view> files = {
#include <thumbnails.inl>
  };
  for (const auto& [name, bytes] : files)
    thumbnails_[name] = Window::make_texture(io::ImageFile(bytes, std::string(name)).decode());
}

void Gallery::draw_card(const BuiltinScene& scene, float width) {
  const std::string name(scene.name);
  const ImVec2 low = ImGui::GetCursorScreenPos();
  const ImVec2 high(low.x + width, low.y + std::floor(width * 9 / 16));
  if (ImGui::InvisibleButton(name.c_str(), {width, high.y - low.y + ems(1.5F)}))
    files_.leave_scene([this, name] { ui_.open(name); });
  if (!ImGui::IsItemVisible()) return;
  probe_mark("scene " + name);
  tooltip(scene.summary());

  ImDrawList& draw_list = *ImGui::GetWindowDrawList();
  if (const auto found = thumbnails_.find(scene.name); found != thumbnails_.end())
    draw_list.AddImage(found->second, low, high);
  const bool is_hovered = ImGui::IsItemHovered();
  draw_list.AddRect(low, high, is_hovered ? kAccent : with_alpha(kDim, 50), 0, 0,
                    is_hovered ? 3 : 1);
  draw_list.AddText({low.x + 1, high.y + ems(0.2F)}, is_hovered ? kAccent : kWhite, name.c_str());
}

void Gallery::draw() {
  if (thumbnails_.empty()) load_thumbnails();
  ImGui::BeginChild("cards");
  const float gap = ems(0.7F);
  const float room = ImGui::GetContentRegionAvail().x;
  const int columns = std::max(static_cast<int>(room / ems(17)), 1);
  const float width = std::floor(room / static_cast<float>(columns) - gap);
  for (const SceneTheme& theme : scene_themes()) {
    text(theme.title, kAmber);
    probe_mark("theme " + std::string(theme.title));
    for (std::size_t k = 0; k < theme.names.size(); ++k) {
      if (k % columns > 0) ImGui::SameLine(0, gap);
      draw_card(builtin_scene(theme.names[k]), width);
    }
    ImGui::Spacing();
  }
  ImGui::EndChild();
}

}  // namespace shoal::viewer
