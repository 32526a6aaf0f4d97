#pragma once

#include <functional>
#include <string>

#include "viewer/ui/desk.hpp"

namespace shoal::viewer {

/// The open, save, screenshot and record actions, and their dialogs.
class Files {
 public:
  explicit Files(Desk& desk) : desk_(desk) {}

  void open();
  void save_scene();
  void save_moment();
  /// These two pick an unused file name.
  void take_screenshot();
  void toggle_recording();
  /// Runs `action`, but first asks for confirmation if there are unsaved edits.
  void leave_scene(std::function<void()> action);

  void draw_dialogs();

 private:
  struct Question {
    std::string title;
    std::string verb;
    std::string path;
    std::function<void(const std::string&)> answer;
  };

  [[nodiscard]] std::string free_name(std::string_view extension) const;
  void draw_question();
  void draw_folder();
  void draw_warning();

  Desk& desk_;
  Question question_;
  std::function<void()> leaving_;
};

}  // namespace shoal::viewer
