#pragma once

#include <imgui.h>

#include <optional>
#include <string>
#include <vector>

#include "core/base/image.hpp"

struct GLFWwindow;

namespace shoal::viewer {

/// A window that Dear ImGui draws in. It uses OpenGL, and is handed finished pictures, so that it
/// never waits for the Vulkan queue that steps and draws.
class Window {
 public:
  struct Keystroke {
    int key;  ///< GLFW's code, which for a letter is its capital in the keyboard's layout
    bool with_control;
    bool with_shift;
  };

  /// Refuses a machine with no display.
  explicit Window(core::ImageSize size);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Ends the wait in `begin_frame`, from any thread.
  static void wake();
  /// Waits until there may be something new to show.
  void begin_frame();
  void end_frame();

  /// Whether the user has tried to close it since the last call.
  bool is_asked_to_close();
  void set_title(const std::string& title);
  /// These two are of this frame.
  [[nodiscard]] const std::vector<Keystroke>& keystrokes() const { return keystrokes_; }
  [[nodiscard]] const std::string& dropped_file() const { return dropped_; }

  void upload(const core::Image& image);
  /// Has this frame show that image between two corners, under all that ImGui draws.
  void show_image(ImVec2 low, ImVec2 high) { shown_ = {low.x, low.y, high.x, high.y}; }

 private:
  static Window& of(GLFWwindow* window);
  void listen();
  void copy_image(ImVec4 corners) const;
  void on_key(int key, int scancode, int action, int modifiers);

  GLFWwindow* window_ = nullptr;
  unsigned texture_ = 0;
  unsigned framebuffer_ = 0;
  core::ImageSize image_size_;
  std::optional<ImVec4> shown_;
  std::string title_;
  std::vector<Keystroke> keystrokes_;
  std::string dropped_;
  /// ImGui looks at the keys once a frame, so it is told of a release only after it has seen the
  /// press.
  std::vector<int> released_;
  int frames_owed_ = 2;  ///< as ImGui takes a few to settle after any input
  double last_frame_ = 0;
};

}  // namespace shoal::viewer
