#include "viewer/ui/toolbar.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <random>

#include "cli/spiral.hpp"
#include "core/base/text.hpp"
#include "viewer/session/scene_edits.hpp"
#include "viewer/ui/probe.hpp"
#include "viewer/ui/theme.hpp"

namespace shoal::viewer {
namespace {

struct Shortcut {
  const char* name = nullptr;
  int key = 0;
  bool with_control = false;
};

/// Lays buttons out in a row, which wraps in a narrow window.
class ButtonRow {
 public:
  explicit ButtonRow(const UiState& ui) : ui_(ui) {}

  void reserve(float width) {
    const float edge = ImGui::GetWindowPos().x + ImGui::GetWindowContentRegionMax().x;
    if (!is_first_ && ImGui::GetItemRectMax().x + gap_ + width <= edge) ImGui::SameLine(0, gap_);
    is_first_ = false;
    gap_ = ems(0.25F);
  }
  void add_gap() { gap_ = ems(1); }

  /// Adds a button. Returns whether it was clicked or its shortcut was pressed.
  bool add(const std::string& label, std::string_view help, Shortcut shortcut = {},
           bool is_highlighted = false, bool is_enabled = true) {
    reserve(ImGui::CalcTextSize(label.c_str()).x + 2 * ImGui::GetStyle().FramePadding.x);
    const std::string tooltip_text =
        shortcut.name != nullptr ? fmt::format("{} ({})", help, shortcut.name) : std::string(help);
    if (button(label, tooltip_text, is_highlighted, is_enabled)) return true;
    const bool is_busy =
        ImGui::GetIO().WantTextInput || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    return is_enabled && !is_busy &&
           std::ranges::any_of(ui_.window.keystrokes(), [&](Window::Keystroke stroke) {
             return stroke.key == shortcut.key && stroke.with_control == shortcut.with_control;
           });
  }

 private:
  const UiState& ui_;
  bool is_first_ = true;
  float gap_ = 0;
};

void draw_playback_controls(UiState& ui, ButtonRow& row) {
  const Playback& playback = ui.status->playback;
  if (row.add("Pause", "Pauses or resumes playback", {"Space", GLFW_KEY_SPACE},
              !playback.is_playing)) {
    ui.sim_thread.send([](Session&, Playback& state) { state.is_playing = !state.is_playing; });
  }
  if (row.add("Step", "Takes one step", {"Period", GLFW_KEY_PERIOD})) {
    ui.set_playing(false);
    ui.send(&Session::step);
  }
  if (row.add("Reset", "Restarts the run, keeping the edits", {"R", 'R'}))
    ui.send(&Session::restart);
  if (row.add("Reseed", "Restarts with a new seed", {"N", 'N'})) {
    ui.edit([seed = std::random_device()() % 1'000'000](Scene& scene, const Model&) {
      scene.set("world.seed", std::int64_t{seed}, kEditOrigin);
    });
  }
  row.reserve(ems(5.6F));
  ImGui::SetNextItemWidth(ems(5.6F));
  auto speed = static_cast<float>(playback.speed);
  if (ImGui::SliderFloat("##speed", &speed, 0.02F, 10, "speed %.2f",
                         ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp) ||
      ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
    if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) speed = 1;
    ui.sim_thread.send([speed](Session&, Playback& state) { state.speed = speed; }, "speed");
  }
  probe_mark("speed");
  tooltip("Playback speed, which does not change the run. Right-click for 1");
  row.add_gap();
  if (row.add("Undo", "The last edit", {"Ctrl+Z", 'Z', true}, false, ui.status->can_undo))
    ui.send(&Session::undo);
  if (row.add("Redo", "What was undone", {"Ctrl+Y", 'Y', true}, false, ui.status->can_redo))
    ui.send(&Session::redo);
}

void draw_tools(UiState& ui, ButtonRow& row) {
  const auto add = [&](Tool tool, const char* label, const char* help, const char* key) {
    if (row.add(label, help, {key, key[0]}, ui.tool == tool)) ui.tool = tool;
  };
  add(Tool::kLook, "Look", "Move the view, inspect agents, and drag targets and obstacles", "1");
  add(Tool::kAttract, "Attract", "Pull agents toward the cursor", "2");
  add(Tool::kRepel, "Repel", "Push agents away from the cursor", "3");
  add(Tool::kEmit, "Emit", "Spawn agents at the cursor", "4");
  add(Tool::kErase, "Erase", "Remove the agents under the cursor", "E");
  const bool has_submarine = ui.status->submarine.has_value();
  if (row.add("Submarine", "Steer one through a 3D scene, such as reef", {"5", '5'}, has_submarine,
              ui.rendered != nullptr)) {
    const auto view = has_submarine ? std::nullopt : std::optional(ui.rendered->projection.pose);
    ui.send([view](Session& session) { session.launch_submarine(view); });
  }
}

}  // namespace

void draw_toolbar(UiState& ui, FileActions& files) {
  ButtonRow row(ui);
  if (row.add("Scenes", "Shows the gallery", {"G", 'G'}, ui.shows_gallery))
    ui.show_gallery(!ui.shows_gallery);
  row.add_gap();
  if (ui.shows_gallery) {
    if (row.add("Open a file...",
                "A scene (.toml) or a checkpoint (.shoal). Or drop one on the window",
                {"Ctrl+O", 'O', true}))
      files.open();
    if (row.add("Golden spiral", "Explore the spiral that Shoal uses for spawning and rays")) {
      ui.show_gallery(false);
      ui.show_spiral(Table(keys_of<cli::SpiralKeys>(), "spiral", "spiral"));
    }
    return;
  }
  if (!ui.spiral) {
    draw_playback_controls(ui, row);
    row.add_gap();
    draw_tools(ui, row);
    row.add_gap();
    if (row.add("Save scene", "Writes the rules as they now are", {"Ctrl+S", 'S', true}))
      files.save_scene();
    if (row.add("Save this moment", "Writes a checkpoint that shoal run can resume",
                {"Ctrl+M", 'M', true})) {
      files.save_checkpoint();
    }
    const bool is_recording = ui.sim_thread.render_thread().is_recording();
    if (row.add("Record", "Starts or ends a video of the picture", {"F9", GLFW_KEY_F9},
                is_recording))
      files.toggle_recording();
  }
  if (row.add("Screenshot", "Writes the picture as a PNG", {"F12", GLFW_KEY_F12}))
    files.take_screenshot();
  row.add_gap();
  if (row.add("Home", "Goes back to the scene's own camera", {"H", 'H'}, false,
              ui.camera_override.has_value()))
    ui.override_camera(std::nullopt);
  if (row.add("Blur",
              "Shows motion blur, depth of field, bloom and full detail, as a film has them",
              {"B", 'B'}, !ui.is_draft))
    ui.set_draft(!ui.is_draft);
  if (row.add("Panel", "Shows or hides the panel", {"P", 'P'}, ui.shows_panel))
    ui.shows_panel = !ui.shows_panel;
}

void draw_status_bar(const UiState& ui) {
  const SessionStatus& status = *ui.status;
  if (ui.shows_gallery) return text("Choose a scene. Escape goes back.", kDim);
  if (ui.spiral) return text("The golden spiral", kDim);
  const std::string slowed =
      status.playback.is_playing && status.speed_fraction < 0.9
          ? fmt::format(", at {:.0f}% of full speed", 100 * status.speed_fraction)
          : "";
  text(fmt::format("{}   |   {}: {}   |   {:.2f} ms a step   |   {:.0f} frames a second   |   {}{}",
                   pluralize(status.state_info.size, "agent"), status.backend, status.hardware,
                   1e3 * status.step_seconds, ui.frame_rate,
                   status.time < 0 ? "warming up" : fmt::format("{:.2f} s", status.time), slowed),
       kDim);
  if (ui.sim_thread.render_thread().is_recording()) {
    ImGui::SameLine(0, ems(1.5F));
    text("Recording", kRed);
  }
  if (status.is_reproducible) return;
  ImGui::SameLine(0, ems(1.5F));
  text("The scene alone would not replay this", kAmber);
  tooltip(
      "A tool or an edit changed this run, or it comes from a checkpoint. Save this moment to "
      "keep it, or reset to see what the scene gives.");
}

void draw_notices(UiState& ui, ImVec2 corner, float width) {
  constexpr ImGuiWindowFlags kFloating =
      ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
      ImGuiWindowFlags_NoFocusOnAppearing;
  ImVec2 position(corner.x + ems(0.5F), corner.y + ems(0.5F));
  if (ui.tool != Tool::kLook && !ui.spiral && !ui.shows_gallery) {
    ImGui::SetNextWindowPos(position);
    ImGui::Begin("tool", nullptr, kFloating);
    ImGui::PushItemWidth(ems(9));
    ImGui::SliderFloat("radius", &ui.brush_radius, 0.03F, 0.6F, "%.2f",
                       ImGuiSliderFlags_AlwaysClamp);
    const auto& species = ui.status->model->species;
    if (ui.emitted_species >= species.size()) ui.emitted_species = 0;
    if (ui.tool == Tool::kEmit && !species.empty() &&
        ImGui::BeginCombo("species", species[ui.emitted_species].name.c_str())) {
      for (std::size_t k = 0; k < species.size(); ++k) {
        if (ImGui::Selectable(species[k].name.c_str(), k == ui.emitted_species))
          ui.emitted_species = k;
      }
      ImGui::EndCombo();
    }
    ImGui::PopItemWidth();
    position.y += ImGui::GetWindowHeight() + ems(0.5F);
    ImGui::End();
  }

  // An error stays until it is clicked, or until the next edit.
  constexpr double kSecondsShown = 8;
  if (!ui.message.is_error && ImGui::GetTime() > ui.message_time + kSecondsShown) ui.message = {};
  if (ui.message.text.empty()) return;
  ImGui::SetNextWindowPos(position);
  ImGui::Begin("message", nullptr, kFloating);
  ImGui::PushTextWrapPos(width - ems(2));
  text(ui.message.text, ui.message.is_error ? kRed : kGreen);
  ImGui::PopTextWrapPos();
  if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) ui.message = {};
  ImGui::End();
}

}  // namespace shoal::viewer
