#include "viewer/ui/window.hpp"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>

#include <algorithm>
#include <cctype>
#include <chrono>
#include <thread>
#include <utility>

#include "core/base/error.hpp"
#include "viewer/ui/theme.hpp"

/// OpenGL is loaded at run time, so that the other commands work without it.
#define SHOAL_GL(name) reinterpret_cast<decltype(&(name))>(glfwGetProcAddress(#name))

namespace shoal::viewer {
namespace {

constexpr double kMinFrameSeconds = 1.0 / 60;
constexpr double kMaxWaitSeconds = 0.25;

void fill_texture(unsigned texture, const Image& image) {
  const auto set_texture = SHOAL_GL(glTexImage2D);
  SHOAL_GL(glBindTexture)(GL_TEXTURE_2D, texture);
  set_texture(GL_TEXTURE_2D, 0, GL_RGBA8, image.width, image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
              image.rgba.data());
}

[[noreturn]] void fail_without_display(std::string_view problem) {
  const char* reason = "no reason was given";
  glfwGetError(&reason);
  const std::string detail = reason != nullptr ? reason : "";
  glfwTerminate();
  refuse("view", "{} ({}); to make a film without a window, use `shoal run SCENE --out film.mp4`",
         problem, detail);
}

}  // namespace

Window::Window(ImageSize size) {
  if (glfwInit() == GLFW_FALSE) fail_without_display("there is no display");
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  window_ = glfwCreateWindow(size.width, size.height, "Shoal", nullptr, nullptr);
  if (window_ == nullptr)
    fail_without_display("the display has no OpenGL 3, which Debian's libgl1-mesa-dri gives");
  glfwSetWindowSizeLimits(window_, 640, 360, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(1);

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  float scale = 1;
  glfwGetWindowContentScale(window_, &scale, nullptr);
  apply_theme(scale);
  ImGui_ImplGlfw_InitForOpenGL(window_, false);
  ImGui_ImplOpenGL3_Init();
  install_callbacks();
  SHOAL_GL(glGenTextures)(1, &texture_);
  SHOAL_GL(glGenFramebuffers)(1, &framebuffer_);
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
  glfwTerminate();
}

Window& Window::note_input(GLFWwindow* window) {
  Window& self = *static_cast<Window*>(glfwGetWindowUserPointer(window));
  self.pending_frames_ = 2;
  return self;
}

void Window::install_callbacks() {
  glfwSetWindowUserPointer(window_, this);
  glfwSetWindowFocusCallback(window_, ImGui_ImplGlfw_WindowFocusCallback);
  glfwSetCursorEnterCallback(window_, ImGui_ImplGlfw_CursorEnterCallback);
  glfwSetScrollCallback(window_, ImGui_ImplGlfw_ScrollCallback);
  glfwSetCharCallback(window_, ImGui_ImplGlfw_CharCallback);
  glfwSetCursorPosCallback(
      window_, [](GLFWwindow* window, [[maybe_unused]] double x, [[maybe_unused]] double y) {
        note_input(window);
#if IMGUI_VERSION_NUM >= 18700  // earlier versions poll the cursor
        ImGui_ImplGlfw_CursorPosCallback(window, x, y);
#endif
      });
  glfwSetMouseButtonCallback(
      window_, [](GLFWwindow* window, int button, int action, int modifiers) {
        ImGui_ImplGlfw_MouseButtonCallback(note_input(window).window_, button, action, modifiers);
      });
  glfwSetKeyCallback(window_,
                     [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
                       note_input(window).on_key(key, scancode, action, modifiers);
                     });
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    if (count > 0) note_input(window).dropped_ = paths[0];
  });
}

void Window::on_key(int key, int scancode, int action, int modifiers) {
  if (action == GLFW_RELEASE) return released_.push_back(key);
  std::erase(released_, key);
  ImGui_ImplGlfw_KeyCallback(window_, key, scancode, action, modifiers);
  const char* name = glfwGetKeyName(key, scancode);
  const bool is_letter = name != nullptr && std::isalpha(static_cast<unsigned char>(name[0])) != 0;
  keystrokes_.push_back(
      {is_letter ? std::toupper(name[0]) : key, (modifiers & GLFW_MOD_CONTROL) != 0});
}

bool Window::is_key_down(int key) {
  GLFWwindow* window = glfwGetCurrentContext();
  const auto& released = static_cast<Window*>(glfwGetWindowUserPointer(window))->released_;
  return glfwGetKey(window, key) == GLFW_PRESS || std::ranges::count(released, key) > 0;
}

void Window::wake() { glfwPostEmptyEvent(); }

void Window::begin_frame() {
  std::this_thread::sleep_for(
      std::chrono::duration<double>(last_frame_ + kMinFrameSeconds - glfwGetTime()));
  if (pending_frames_ > 0) {
    --pending_frames_;
    glfwPollEvents();
  } else {
    glfwWaitEventsTimeout(kMaxWaitSeconds);
  }
  last_frame_ = glfwGetTime();
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
}

void Window::end_frame() {
  ImGui::Render();
  SHOAL_GL(glClear)(GL_COLOR_BUFFER_BIT);
  if (const std::optional<ImVec4> corners = std::exchange(image_rect_, std::nullopt))
    blit_image(*corners);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  glfwSwapBuffers(window_);
  for (const int key : std::exchange(released_, {})) {
    ImGui_ImplGlfw_KeyCallback(window_, key, 0, GLFW_RELEASE, 0);
  }
  keystrokes_.clear();
  dropped_.clear();
}

bool Window::close_requested() {
  const bool is_asked = glfwWindowShouldClose(window_) == GLFW_TRUE;
  glfwSetWindowShouldClose(window_, GLFW_FALSE);
  return is_asked;
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

ImTextureID Window::make_texture(const Image& image) {
  unsigned texture = 0;
  SHOAL_GL(glGenTextures)(1, &texture);
  fill_texture(texture, image);
  SHOAL_GL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<ImTextureID>(std::uintptr_t{texture});
}

void Window::upload(const Image& image) {
  const auto attach = SHOAL_GL(glFramebufferTexture2D);
  fill_texture(texture_, image);
  SHOAL_GL(glBindFramebuffer)(GL_READ_FRAMEBUFFER, framebuffer_);
  attach(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_, 0);
  image_size_ = {image.width, image.height};
}

/// With software OpenGL, a blit is far faster than ImGui's blended, textured quad.
void Window::blit_image(ImVec4 corners) const {
  const ImGuiIO& io = ImGui::GetIO();
  const auto x = [&](float at) { return static_cast<int>(at * io.DisplayFramebufferScale.x); };
  const auto y = [&](float at) {
    return static_cast<int>((io.DisplaySize.y - at) * io.DisplayFramebufferScale.y);
  };
  const auto copy = SHOAL_GL(glBlitFramebuffer);
  copy(0, 0, image_size_.width, image_size_.height, x(corners.x), y(corners.y), x(corners.z),
       y(corners.w), GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

}  // namespace shoal::viewer
