#include "viewer/viewer.hpp"

#include <imgui.h>
#include <imgui_internal.h>

#include <deque>

#include "gpu/device/enumerate.hpp"
#include "viewer/ui/code_editor.hpp"
#include "viewer/ui/gallery.hpp"
#include "viewer/ui/probe.hpp"
#include "viewer/ui/side_panel.hpp"
#include "viewer/ui/theme.hpp"
#include "viewer/ui/toolbar.hpp"
#include "viewer/ui/viewport.hpp"

namespace shoal::viewer {
namespace {

/// A small scene, so that the window opens at once.
constexpr const char* kDefaultScene = "boids-2d";

/// Holds the latest message from any thread until the UI thread takes it.
class Mailbox {
 public:
  void post(Message message) {
    const std::scoped_lock lock(mutex_);
    message_ = std::move(message);
    Window::wake();
  }
  std::optional<Message> take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(message_, std::nullopt);
  }

 private:
  std::mutex mutex_;
  std::optional<Message> message_;
};

/// The application: owns the window, the worker threads and the UI, and runs the event loop.
class Viewer {
 public:
  Viewer(const ViewRequest& request, bool draws_in_software)
      : window_(request.size),
        sim_thread_(std::make_unique<Session>(request.scene.empty() ? kDefaultScene : request.scene,
                                              request.overrides, request.options),
                    request.options, notifier_) {
    ui_.spiral = request.spiral;
    ui_.set_playing(!request.scene.ends_with(".shoal"));
    ui_.show_gallery(request.scene.empty() && !request.spiral);
    ui_.set_draft(draws_in_software);
  }

  void run(const std::function<bool()>& should_stop) {
    while (is_open_ && !should_stop()) {
      window_.begin_frame();
      poll_threads();
      if (window_.close_requested()) files_.leave_scene([this] { is_open_ = false; });
      if (!window_.dropped_file().empty()) files_.drop(window_.dropped_file());
      handle_escape();
      draw_layout();
      files_.draw_dialogs();
      write_probe(ui_);
      window_.end_frame();
    }
  }

 private:
  /// Fetches the latest status, rendered frame and message from the other threads.
  void poll_threads() {
    const double now = ImGui::GetTime();
    ui_.status = sim_thread_.status();
    if (std::shared_ptr<const RenderedFrame> rendered = sim_thread_.render_thread().latest_frame();
        rendered != ui_.rendered) {
      window_.upload(rendered->image);
      ui_.rendered = std::move(rendered);
      recent_frame_times_.push_back(now);
      ++ui_.frames_shown;
    }
    while (!recent_frame_times_.empty() && recent_frame_times_.front() < now - 1)
      recent_frame_times_.pop_front();
    ui_.frame_rate = static_cast<double>(recent_frame_times_.size());
    if (std::optional<Message> message = mailbox_.take()) {
      ui_.message = std::move(*message);
      ui_.message_time = now;
    }
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) ++ui_.gesture;
    window_.set_title(ui_.status->name + (ui_.status->is_saved ? "" : " (edited)") + " - Shoal");
  }

  /// It closes the topmost menu, or else the gallery. A dialog takes it as Cancel.
  void handle_escape() {
    if (!ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape), false) ||
        ImGui::GetTopMostPopupModal() != nullptr)
      return;
    const int menus = ImGui::GetCurrentContext()->OpenPopupStack.Size;
    menus > 0 ? ImGui::ClosePopupToLevel(menus - 1, true) : ui_.show_gallery(false);
  }

  /// Draws a fixed pane and returns the height of its content. A height of 0 fits the content.
  static float draw_pane(const char* name, ImVec2 corner, ImVec2 size,
                         const std::function<void()>& draw, ImGuiWindowFlags extra_flags = 0) {
    ImGui::SetNextWindowPos(corner);
    ImGui::SetNextWindowSize(size);
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus |
                     extra_flags);
    draw();
    const float height = ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y +
                         ImGui::GetStyle().WindowPadding.y;
    ImGui::End();
    return height;
  }

  void draw_layout() {
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    const float top =
        draw_pane("toolbar", {0, 0}, {display.x, 0}, [&] { draw_toolbar(ui_, files_); });
    const float bottom = display.y - ems(1) - 2 * ImGui::GetStyle().WindowPadding.y;
    const float code = ui_.status && ui_.status->scene ? code_editor_width(*ui_.status->scene) : 0;
    const float panel = std::max(ems(24.4F), std::min(code, std::floor(display.x / 2)));
    const float left = ui_.shows_panel ? display.x - panel : display.x;
    draw_pane("status", {0, bottom}, {display.x, display.y - bottom},
              [&] { draw_status_bar(ui_); });
    if (left < ems(2) || bottom < top + ems(2)) return;
    viewport_.resize({left, bottom - top});
    panel_.update();
    if (ui_.shows_gallery) {
      draw_pane("gallery", {0, top}, {display.x, bottom - top}, [&] { gallery_.draw(); });
    } else {
      if (ui_.shows_panel)
        draw_pane("panel", {left, top}, {display.x - left, bottom - top}, [&] { panel_.draw(); });
      ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
      draw_pane(
          "viewport", {0, top}, {left, bottom - top}, [&] { viewport_.draw(); },
          ImGuiWindowFlags_NoBackground);
      ImGui::PopStyleVar();
    }
    draw_notices(ui_, {0, top}, left);
  }

  Window window_;
  Mailbox mailbox_;
  UiNotifier notifier_{[this](Message message) { mailbox_.post(std::move(message)); },
                       Window::wake};
  SimThread sim_thread_;
  UiState ui_{sim_thread_, notifier_, window_};
  FileActions files_{ui_};
  SidePanel panel_{ui_, files_};
  Viewport viewport_{ui_};
  Gallery gallery_{ui_, files_};
  std::deque<double> recent_frame_times_;  ///< within the last second
  bool is_open_ = true;
};

}  // namespace

void view(const ViewRequest& request, const std::function<bool()>& should_stop) {
  // This fails early if there is no Vulkan device.
  const bool is_software =
      gpu::choose_device(request.options.device, gpu::DeviceUse::kDrawing).is_software;
  Viewer(request, is_software).run(should_stop);
}

}  // namespace shoal::viewer
