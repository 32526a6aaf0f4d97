#pragma once

#include "viewer/ui/file_actions.hpp"
#include "viewer/ui/life_controls.hpp"
#include "viewer/ui/plots.hpp"

namespace shoal::viewer {

/// The tabbed panel beside the viewport, where the scene is edited.
class SidePanel {
 public:
  SidePanel(UiState& ui, FileActions& files) : ui_(ui), files_(files) {}

  /// Call in every frame, shown or not.
  void update() { plots_.update(); }
  void draw();

 private:
  void draw_spiral();
  void draw_rules();
  void draw_species();
  void draw_objects();
  void draw_world();
  void draw_agent();
  void draw_plots() { plots_.draw(); }

  /// `noun` labels the Add button, and `kinds` fills its menu.
  void draw_section(std::string_view name, const std::string& noun,
                    const std::vector<std::string>& kinds = {});
  void draw_add_menu(std::string_view section, const std::string& noun,
                     const std::vector<std::string>& kinds);
  void draw_matrices(const TableEditor& editor, std::size_t index);
  void add(std::string_view section, const std::string& kind);
  bool draw_heading(const TableEditor& editor, std::string_view section, bool starts_open);

  UiState& ui_;
  FileActions& files_;
  std::map<std::string, MatrixGrid> grids_;
  std::map<std::string, LifeControls> life_controls_;
  Plots plots_{ui_};
};

}  // namespace shoal::viewer
