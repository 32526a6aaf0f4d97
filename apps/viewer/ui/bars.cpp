#include "viewer/ui/bars.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <random>

#include "core/base/text.hpp"
#include "viewer/session/edits.hpp"
#include "viewer/ui/probe.hpp"
#include "viewer/ui/theme.hpp"

namespace shoal::viewer {
namespace {

using live::Session;
using live::Tool;

struct Shortcut {
  const char* name = nullptr;
  int key = 0;
  bool with_control = false;
};

/// Lays buttons out in a row, which wraps in a narrow window.
class Row {
 public:
  explicit Row(const Desk& desk) : desk_(desk) {}

  void make_room(float width) {
    const float edge = ImGui::GetWindowPos().x + ImGui::GetWindowContentRegionMax().x;
    if (!is_first_ && ImGui::GetItemRectMax().x + gap_ + width <= edge) ImGui::SameLine(0, gap_);
    is_first_ = false;
    gap_ = ems(0.25F);
  }
  void part() { gap_ = ems(1); }

  /// Adds a button. Returns whether it was clicked or its shortcut was pressed.
  bool add(const std::string& label, std::string_view help, Shortcut shortcut = {},
           bool is_lit = false, bool is_enabled = true) {
    make_room(ImGui::CalcTextSize(label.c_str()).x + 2 * ImGui::GetStyle().FramePadding.x);
    const std::string told =
        shortcut.name != nullptr ? fmt::format("{} ({})", help, shortcut.name) : std::string(help);
    if (button(label, told, is_lit, is_enabled)) return true;
    const bool is_busy =
        ImGui::GetIO().WantTextInput || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    return is_enabled && !is_busy &&
           std::ranges::any_of(desk_.window.keystrokes(), [&](Window::Keystroke stroke) {
             return stroke.key == shortcut.key && stroke.with_control == shortcut.with_control;
           });
  }

 private:
  const Desk& desk_;
  bool is_first_ = true;
  float gap_ = 0;
};

void draw_transport(Desk& desk, Row& row) {
  const live::Transport& transport = desk.status->transport;
  if (row.add("Pause", "Pauses or resumes playback", {"Space", GLFW_KEY_SPACE},
              !transport.is_playing)) {
    desk.player.send([](Session&, live::Transport& own) { own.is_playing = !own.is_playing; });
  }
  if (row.add("Step", "Takes one step", {"Period", GLFW_KEY_PERIOD})) {
    desk.play(false);
    desk.send(&Session::step);
  }
  if (row.add("Reset", "Restarts the run, keeping the edits", {"R", 'R'}))
    desk.send(&Session::restart);
  if (row.add("Reseed", "Restarts with a new seed", {"N", 'N'})) {
    desk.edit([seed = std::random_device()() % 1'000'000](core::Scene& scene, const core::Model&) {
      scene.set("world.seed", std::int64_t{seed}, live::kOrigin);
    });
  }
  row.make_room(ems(5.6F));
  ImGui::SetNextItemWidth(ems(5.6F));
  auto speed = static_cast<float>(transport.speed);
  if (ImGui::SliderFloat("##speed", &speed, 0.02F, 10, "speed %.2f",
                         ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp) ||
      ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
    if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) speed = 1;
    desk.player.send([speed](Session&, live::Transport& own) { own.speed = speed; }, "speed");
  }
  mark("speed");
  tip("Playback speed, which does not change the run. Right-click for 1");
  row.part();
  if (row.add("Undo", "The last edit", {"Ctrl+Z", 'Z', true}, false, desk.status->can_undo))
    desk.send(&Session::undo);
  if (row.add("Redo", "What was undone", {"Ctrl+Y", 'Y', true}, false, desk.status->can_redo))
    desk.send(&Session::redo);
}

void draw_tools(Desk& desk, Row& row) {
  const auto add = [&](Tool tool, const char* label, const char* help, const char* key) {
    if (row.add(label, help, {key, key[0]}, desk.tool == tool)) desk.tool = tool;
  };
  add(Tool::kLook, "Look", "Move the view, inspect agents, and drag targets and obstacles", "1");
  add(Tool::kAttract, "Attract", "Pull agents toward the cursor", "2");
  add(Tool::kRepel, "Repel", "Push agents away from the cursor", "3");
  add(Tool::kEmit, "Emit", "Spawn agents at the cursor", "4");
  const bool is_afloat = desk.status->submarine.has_value();
  if (row.add("Submarine", "Steer one through a 3D scene, such as reef", {"5", '5'}, is_afloat,
              desk.picture != nullptr)) {
    const auto along = is_afloat ? std::nullopt : std::optional(desk.picture->lens.shot);
    desk.send([along](Session& session) { session.launch_submarine(along); });
  }
}

}  // namespace

void draw_toolbar(Desk& desk, Files& files) {
  Row row(desk);
  if (!desk.spiral) {
    draw_transport(desk, row);
    row.part();
    draw_tools(desk, row);
    row.part();
    if (row.add("Save scene", "Writes the rules as they now are", {"Ctrl+S", 'S', true}))
      files.save_scene();
    if (row.add("Save this moment", "Writes a checkpoint that shoal run can resume",
                {"Ctrl+M", 'M', true})) {
      files.save_moment();
    }
    const bool is_recording = desk.player.easel().is_recording();
    if (row.add("Record", "Starts or ends a video of the picture", {"F9", GLFW_KEY_F9},
                is_recording))
      files.toggle_recording();
  }
  if (row.add("Screenshot", "Writes the picture as a PNG", {"F12", GLFW_KEY_F12}))
    files.take_screenshot();
  row.part();
  if (row.add("Home", "Goes back to the scene's own camera", {"H", 'H'}, false,
              desk.own_shot.has_value()))
    desk.aim(std::nullopt);
  if (row.add("Panel", "Shows or hides the panel", {"P", 'P'}, desk.shows_panel))
    desk.shows_panel = !desk.shows_panel;
}

void draw_status(const Desk& desk) {
  const live::Status& status = *desk.status;
  if (desk.spiral) return text("The golden spiral", kDim);
  const std::string slowed = status.transport.is_playing && status.pace < 0.9
                                 ? fmt::format(", at {:.0f}% of full speed", 100 * status.pace)
                                 : "";
  text(fmt::format("{}   |   {}: {}   |   {:.2f} ms a step   |   {:.0f} frames a second   |   {}{}",
                   core::counted(status.tally.size, "agent"), status.backend, status.hardware,
                   1e3 * status.step_seconds, desk.frame_rate,
                   status.time < 0 ? "warming up" : fmt::format("{:.2f} s", status.time), slowed),
       kDim);
  if (desk.player.easel().is_recording()) {
    ImGui::SameLine(0, ems(1.5F));
    text("Recording", kRed);
  }
  if (status.replays) return;
  ImGui::SameLine(0, ems(1.5F));
  text("The scene alone would not replay this", kAmber);
  tip("A tool or an edit changed this run, or it comes from a checkpoint. Save this moment to "
      "keep it, or reset to see what the scene gives.");
}

void draw_notices(Desk& desk, ImVec2 corner, float width) {
  constexpr ImGuiWindowFlags kFloating =
      ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
      ImGuiWindowFlags_NoFocusOnAppearing;
  ImVec2 place(corner.x + ems(0.5F), corner.y + ems(0.5F));
  if (desk.tool != Tool::kLook && !desk.spiral) {
    ImGui::SetNextWindowPos(place);
    ImGui::Begin("tool", nullptr, kFloating);
    ImGui::PushItemWidth(ems(9));
    ImGui::SliderFloat("radius", &desk.brush, 0.03F, 0.6F, "%.2f", ImGuiSliderFlags_AlwaysClamp);
    const auto& species = desk.status->model->species;
    if (desk.emitted_species >= species.size()) desk.emitted_species = 0;
    if (desk.tool == Tool::kEmit && !species.empty() &&
        ImGui::BeginCombo("species", species[desk.emitted_species].name.c_str())) {
      for (std::size_t k = 0; k < species.size(); ++k) {
        if (ImGui::Selectable(species[k].name.c_str(), k == desk.emitted_species))
          desk.emitted_species = k;
      }
      ImGui::EndCombo();
    }
    ImGui::PopItemWidth();
    place.y += ImGui::GetWindowHeight() + ems(0.5F);
    ImGui::End();
  }

  // An error stays until it is clicked, or until the next edit.
  constexpr double kSecondsShown = 8;
  if (!desk.message.is_error && ImGui::GetTime() > desk.message_time + kSecondsShown)
    desk.message = {};
  if (desk.message.text.empty()) return;
  ImGui::SetNextWindowPos(place);
  ImGui::Begin("message", nullptr, kFloating);
  ImGui::PushTextWrapPos(width - ems(2));
  text(desk.message.text, desk.message.is_error ? kRed : kGreen);
  ImGui::PopTextWrapPos();
  if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) desk.message = {};
  ImGui::End();
}

}  // namespace shoal::viewer
