#pragma once

#include <functional>
#include <string>

#include "viewer/ui/ui_state.hpp"

namespace shoal::viewer {

/// The open, save, screenshot and record actions, and their dialogs.
class FileActions {
 public:
  explicit FileActions(UiState& ui) : ui_(ui) {}

  void open();
  void save_scene();
  void save_checkpoint();
  /// Asks for the file of a new mesh obstacle, or of a new `field`.
  void add_from_file(std::string_view section);
  /// A model becomes an obstacle, and anything else is opened.
  void drop(const std::string& path);
  /// These two pick an unused file name.
  void take_screenshot();
  void toggle_recording();
  /// Runs `action`, but first asks for confirmation if there are unsaved edits.
  void leave_scene(std::function<void()> action);

  void draw_dialogs();

 private:
  struct PathDialog {
    std::string title;
    std::string verb;
    std::string path;
    std::function<void(const std::string&)> on_accept;
    std::vector<std::string> extensions = {".toml", ".shoal"};  ///< of the files that it lists
  };

  [[nodiscard]] std::string unused_file_name(std::string_view extension) const;
  void draw_path_dialog();
  void draw_folder_list();
  void draw_unsaved_warning();

  UiState& ui_;
  PathDialog dialog_;
  std::function<void()> pending_action_;
};

}  // namespace shoal::viewer
