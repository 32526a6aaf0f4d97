#include "viewer/ui/matrix_grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "viewer/ui/probe.hpp"
#include "viewer/ui/theme.hpp"

namespace shoal::viewer {
namespace {

/// With more species, the cells would be too small to click.
constexpr std::size_t kMaxSpeciesShown = 40;

/// Teal attracts and orange repels, which color-blind users can also tell apart.
ImU32 cell_color(double value) {
  const auto fraction = static_cast<float>(std::min(std::abs(value), 1.0));
  const ImVec4 full = value > 0 ? ImVec4(0.05F, 0.62F, 0.56F, 1) : ImVec4(0.85F, 0.33F, 0.14F, 1);
  const auto mixed = [&](float part) { return 0.17F + fraction * (part - 0.17F); };
  return ImGui::ColorConvertFloat4ToU32({mixed(full.x), mixed(full.y), mixed(full.z), 1});
}

void draw_species_dot(const UiState& ui, SpeciesId species, float side) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::Dummy({side, side});
  ImGui::GetWindowDrawList()->AddCircleFilled({at.x + side / 2, at.y + side / 2},
                                              std::min(side / 2.5F, ems(0.5F)),
                                              to_imgui_color(ui.species_color(species)));
  tooltip(ui.status->model->species[species].name);
}

}  // namespace

void MatrixGrid::draw(const TableEditor& editor, std::size_t behavior, Key key) {
  UiState& ui = editor.ui;
  // While a cell is dragged, the scene lags behind the grid.
  const bool has_same_species = scene_ && matrix_.species_count == ui.status->model->species.size();
  if (scene_ != ui.status->scene && !(has_same_species && ImGui::IsAnyItemActive())) {
    scene_ = ui.status->scene;
    matrix_ = {};
    ui.notifier.try_or_report(
        [&] { matrix_ = species_matrix(*scene_, behavior, key, ui.status->time); });
  }
  draw_buttons(editor, key);
  const std::size_t columns = matrix_.columns.size();
  if (std::max(matrix_.rows.size(), columns) > kMaxSpeciesShown) {
    return paragraph("The matrix is too large to show. Copy it, and edit it in a spreadsheet.");
  }
  paragraph("How each row reacts to each column. Drag a cell up to attract, or down to repel.");
  const float side = std::floor(
      std::min(ImGui::GetContentRegionAvail().x / static_cast<float>(columns + 1) - 1, ems(2.8F)));
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {1, 1});
  ImGui::Dummy({side, side});
  for (const SpeciesId species : matrix_.columns) {
    ImGui::SameLine();
    draw_species_dot(ui, species, side);
  }
  for (std::size_t row = 0; row < matrix_.rows.size(); ++row) {
    draw_species_dot(ui, matrix_.rows[row], side);
    for (std::size_t column = 0; column < columns; ++column) {
      ImGui::SameLine();
      draw_cell(editor, key, row, column, side);
    }
  }
  ImGui::PopStyleVar();
  ImGui::Spacing();
}

void MatrixGrid::draw_buttons(const TableEditor& editor, Key key) const {
  const std::size_t rows = matrix_.rows.size();
  const std::size_t columns = matrix_.columns.size();
  if (button("Randomize", "Sets every cell to a random value")) {
    editor.set(key, Value(random_matrix(rows, columns, std::random_device()())));
  }
  ImGui::SameLine();
  if (button("Clear", "Sets every cell to 0")) editor.set(key, Value(Matrix(rows, columns)));
  ImGui::SameLine();
  if (button("Copy", "To the clipboard, as tab-separated text")) {
    ImGui::SetClipboardText(matrix_to_text(matrix_.cells).c_str());
  }
  ImGui::SameLine();
  if (!button("Paste", "A matrix of the same size, from a spreadsheet or from another world"))
    return;
  const char* pasted = ImGui::GetClipboardText();
  editor.ui.notifier.try_or_report([&] {
    editor.set(key, Value(matrix_from_text(pasted != nullptr ? pasted : "", rows, columns)));
  });
}

void MatrixGrid::draw_cell(const TableEditor& editor, Key key, std::size_t row, std::size_t column,
                           float side) {
  const std::string name = fmt::format("{}[{}][{}]", editor.path_of(key), row, column);
  double& cell = matrix_.cells(row, column);
  const double before = cell;
  ImGui::InvisibleButton(name.c_str(), {side, side});
  probe_mark(name);
  if (ImGui::IsItemActivated()) drag_start_value_ = cell;
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) {
    const double limit = std::max(std::abs(drag_start_value_), 1.0);
    const double moved =
        drag_start_value_ - ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, 1).y / ems(6);
    cell = std::round(100 * std::clamp(moved, -limit, limit)) / 100;
  }
  if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) cell = 0;
  if (cell != before) editor.set(key, Value(matrix_.cells));

  const auto& species = editor.ui.status->model->species;
  if (ImGui::IsItemHovered()) {
    tooltip(fmt::format("How {} reacts to {}: {:.3g}\nRight-click for 0.",
                        species[matrix_.rows[row]].name, species[matrix_.columns[column]].name,
                        cell));
  }
  ImDrawList& draw_list = *ImGui::GetWindowDrawList();
  const ImVec2 low = ImGui::GetItemRectMin();
  draw_list.AddRectFilled(low, ImGui::GetItemRectMax(), cell_color(cell), 2);
  const std::string label = fmt::format("{:.2f}", cell);
  const ImVec2 size = ImGui::CalcTextSize(label.c_str());
  if (side > ems(2.4F))
    draw_list.AddText({low.x + (side - size.x) / 2, low.y + (side - size.y) / 2}, kWhite,
                      label.c_str());
}

}  // namespace shoal::viewer
