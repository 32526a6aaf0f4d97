#pragma once

#include "viewer/ui/file_actions.hpp"
#include "viewer/ui/matrix_grid.hpp"

namespace shoal::viewer {

/// The tabbed panel beside the viewport, where the scene is edited.
class SidePanel {
 public:
  SidePanel(UiState& ui, FileActions& files) : ui_(ui), files_(files) {}

  void draw();

 private:
  void draw_scenes();
  void draw_spiral();
  void draw_rules();
  void draw_species();
  void draw_objects();
  void draw_world();
  void draw_agent();

  /// `noun` labels the Add button, and `kinds` fills its menu.
  void draw_section(std::string_view name, const std::string& noun,
                    const std::vector<std::string>& kinds = {});
  bool draw_heading(const TableEditor& editor, std::string_view section, bool starts_open);

  UiState& ui_;
  FileActions& files_;
  std::map<std::string, MatrixGrid> grids_;
};

}  // namespace shoal::viewer
