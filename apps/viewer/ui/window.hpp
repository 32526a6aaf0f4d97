#pragma once

#include <imgui.h>

#include <optional>
#include <string>
#include <vector>

#include "core/base/image.hpp"
#include "layers.hpp"

struct GLFWwindow;

namespace shoal::viewer {

/// A GLFW window for Dear ImGui. It uses OpenGL and is handed finished images, so that it never
/// waits on the Vulkan queue that simulates and renders.
class Window {
 public:
  struct Keystroke {
    int key;  ///< GLFW key code; for a letter, its capital in the current keyboard layout
    bool with_control;
  };

  /// Throws InputError if there is no display.
  explicit Window(ImageSize size);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Ends the wait in `begin_frame`, from any thread.
  static void wake();
  /// Waits until there may be something new to show.
  void begin_frame();
  void end_frame();

  /// Whether the user has tried to close it since the last call.
  bool close_requested();
  void set_title(const std::string& title);
  /// By GLFW key code. A key that was pressed and released within this frame counts as down.
  static bool is_key_down(int key);
  /// Input received in this frame.
  [[nodiscard]] const std::vector<Keystroke>& keystrokes() const { return keystrokes_; }
  [[nodiscard]] const std::string& dropped_file() const { return dropped_; }

  /// For `ImGui::Image`. It lasts as long as the window.
  static ImTextureID make_texture(const Image& image);
  void upload(const Image& image);
  /// Draws the uploaded image in this rectangle for this frame, beneath the UI.
  void show_image(ImVec2 low, ImVec2 high) { image_rect_ = {low.x, low.y, high.x, high.y}; }

 private:
  static Window& note_input(GLFWwindow* window);
  void install_callbacks();
  void blit_image(ImVec4 corners) const;
  void on_key(int key, int scancode, int action, int modifiers);

  GLFWwindow* window_ = nullptr;
  unsigned texture_ = 0;
  unsigned framebuffer_ = 0;
  ImageSize image_size_;
  std::optional<ImVec4> image_rect_;
  std::string title_;
  std::vector<Keystroke> keystrokes_;
  std::string dropped_;
  /// ImGui polls the keys once a frame, so releases are deferred until it has seen the press.
  std::vector<int> released_;
  int pending_frames_ = 2;  ///< ImGui needs a few frames to settle after any input
  double last_frame_ = 0;
};

}  // namespace shoal::viewer
