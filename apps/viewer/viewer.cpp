#include "viewer/viewer.hpp"

#include <deque>

#include "gpu/device/catalog.hpp"
#include "viewer/ui/bars.hpp"
#include "viewer/ui/panel.hpp"
#include "viewer/ui/probe.hpp"
#include "viewer/ui/theme.hpp"
#include "viewer/ui/viewport.hpp"

namespace shoal::viewer {
namespace {

/// A small scene, so that the window opens at once.
constexpr const char* kFirstScene = "boids-2d";

/// Holds the latest message from any thread until the UI thread takes it.
class Mailbox {
 public:
  void post(live::Message message) {
    const std::scoped_lock lock(mutex_);
    message_ = std::move(message);
    Window::wake();
  }
  std::optional<live::Message> take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(message_, std::nullopt);
  }

 private:
  std::mutex mutex_;
  std::optional<live::Message> message_;
};

/// The application: owns the window, the worker threads and the UI, and runs the event loop.
class Viewer {
 public:
  explicit Viewer(const Request& request)
      : window_(request.size),
        player_(std::make_unique<live::Session>(request.scene.empty() ? kFirstScene : request.scene,
                                                request.overrides, request.options),
                request.options, listener_) {
    desk_.spiral = request.spiral;
    desk_.wanted_tab = request.scene.empty() ? "Scenes" : "Rules";
    desk_.play(!request.scene.ends_with(".shoal"));
  }

  void run(const std::function<bool()>& is_to_stop) {
    while (is_open_ && !is_to_stop()) {
      window_.begin_frame();
      catch_up();
      if (window_.is_asked_to_close()) files_.leave_scene([this] { is_open_ = false; });
      if (!window_.dropped_file().empty()) {
        files_.leave_scene([this, path = window_.dropped_file()] { desk_.open(path); });
      }
      lay_out();
      files_.draw_dialogs();
      write_probe(desk_);
      window_.end_frame();
    }
  }

 private:
  /// Fetches the latest status, rendered frame and message from the other threads.
  void catch_up() {
    const double now = ImGui::GetTime();
    desk_.status = player_.status();
    if (std::shared_ptr<const live::Picture> picture = player_.easel().picture();
        picture != desk_.picture) {
      window_.upload(picture->image);
      desk_.picture = std::move(picture);
      shown_at_.push_back(now);
      ++desk_.pictures_shown;
    }
    while (!shown_at_.empty() && shown_at_.front() < now - 1) shown_at_.pop_front();
    desk_.frame_rate = static_cast<double>(shown_at_.size());
    if (std::optional<live::Message> message = mailbox_.take()) {
      desk_.message = std::move(*message);
      desk_.message_time = now;
    }
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) ++desk_.gesture;
    window_.set_title(desk_.status->name + (desk_.status->is_saved ? "" : " (edited)") +
                      " - Shoal");
  }

  /// Draws a fixed pane and returns the height of its content. A height of 0 fits the content.
  static float pane(const char* name, ImVec2 corner, ImVec2 size, const std::function<void()>& draw,
                    ImGuiWindowFlags more = 0) {
    ImGui::SetNextWindowPos(corner);
    ImGui::SetNextWindowSize(size);
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus |
                     more);
    draw();
    const float height = ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y +
                         ImGui::GetStyle().WindowPadding.y;
    ImGui::End();
    return height;
  }

  void lay_out() {
    const ImVec2 whole = ImGui::GetIO().DisplaySize;
    const float top = pane("toolbar", {0, 0}, {whole.x, 0}, [&] { draw_toolbar(desk_, files_); });
    const float bottom = whole.y - ems(1) - 2 * ImGui::GetStyle().WindowPadding.y;
    const float left = desk_.shows_panel ? whole.x - ems(24.4F) : whole.x;
    pane("status", {0, bottom}, {whole.x, whole.y - bottom}, [&] { draw_status(desk_); });
    if (left < ems(2) || bottom < top + ems(2)) return;
    if (desk_.shows_panel)
      pane("panel", {left, top}, {whole.x - left, bottom - top}, [&] { panel_.draw(); });
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    pane(
        "viewport", {0, top}, {left, bottom - top}, [&] { viewport_.draw(); },
        ImGuiWindowFlags_NoBackground);
    ImGui::PopStyleVar();
    draw_notices(desk_, {0, top}, left);
  }

  Window window_;
  Mailbox mailbox_;
  live::Listener listener_{[this](live::Message message) { mailbox_.post(std::move(message)); },
                           Window::wake};
  live::Player player_;
  Desk desk_{player_, listener_, window_};
  Files files_{desk_};
  Panel panel_{desk_, files_};
  Viewport viewport_{desk_};
  std::deque<double> shown_at_;  ///< within the last second
  bool is_open_ = true;
};

}  // namespace

void view(const Request& request, const std::function<bool()>& is_to_stop) {
  core::gpu::choose_device(
      request.options.device);  // fails early if there is no Vulkan device
  Viewer(request).run(is_to_stop);
}

}  // namespace shoal::viewer
