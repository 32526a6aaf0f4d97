#include "viewer/ui/matrix_grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "viewer/session/life_edits.hpp"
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

/// Otherwise it is a matrix of sizes, such as radii.
bool is_signed(const TableEditor& editor, Key key) {
  return editor.table.schema()[key].bounds.low < 0;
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

const SpeciesMatrix& MatrixGrid::update(const TableEditor& editor, std::size_t behavior, Key key) {
  UiState& ui = editor.ui;
  // While a cell is dragged, the scene lags behind the grid.
  const bool has_same_species = scene_ && matrix_.species_count == ui.status->model->species.size();
  if (scene_ != ui.status->scene && !(has_same_species && ImGui::IsAnyItemActive())) {
    scene_ = ui.status->scene;
    matrix_ = {};
    ui.notifier.try_or_report(
        [&] { matrix_ = species_matrix(*scene_, behavior, key, ui.status->time); });
    largest_ =
        matrix_.cells.cells().empty() ? 1 : std::max(std::ranges::max(matrix_.cells.cells()), 1e-3);
  }
  return matrix_;
}

void MatrixGrid::draw(const TableEditor& editor, Key key) {
  UiState& ui = editor.ui;
  const bool has_signs = is_signed(editor, key);
  if (has_signs) draw_buttons(editor, key);
  const std::size_t columns = matrix_.columns.size();
  if (std::max(matrix_.rows.size(), columns) > kMaxSpeciesShown) {
    return paragraph("The matrix is too large to show. Copy it, and edit it in a spreadsheet.");
  }
  if (has_signs)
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
  if (button("More like this", "Changes every cell a little. Undo goes back"))
    editor.set(key, Value(similar_matrix(matrix_.cells, std::random_device()())));
  draw_choices(editor, key);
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

/// The matrices that have names, if the key has any.
void MatrixGrid::draw_choices(const TableEditor& editor, Key key) {
  const std::vector<std::string>& names = editor.table.schema()[key].choices;
  if (names.empty()) return;
  const Value& value = editor.table.value(key);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-1);
  const bool is_open = ImGui::BeginCombo(
      "##named", value.is<std::string>() ? value.as<std::string>().c_str() : "by name");
  if (!is_open) return probe_mark(editor.path_of(key));
  for (const std::string& name : names) {
    if (ImGui::Selectable(name.c_str())) editor.set(key, name);
    probe_mark(editor.path_of(key) + "=" + name);
  }
  ImGui::EndCombo();
}

void MatrixGrid::draw_cell(const TableEditor& editor, Key key, std::size_t row, std::size_t column,
                           float side) {
  const std::string name = fmt::format("{}[{}][{}]", editor.path_of(key), row, column);
  double& cell = matrix_.cells(row, column);
  const double before = cell;
  const bool has_signs = is_signed(editor, key);
  const double scale = has_signs ? 1 : largest_;
  ImGui::InvisibleButton(name.c_str(), {side, side});
  probe_mark(name);
  if (ImGui::IsItemActivated()) drag_start_value_ = cell;
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) {
    const Bounds& bounds = editor.table.schema()[key].bounds;
    const double limit = has_signs ? std::max(std::abs(drag_start_value_), 1.0) : 2 * scale;
    const double moved =
        drag_start_value_ - scale * ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, 1).y / ems(6);
    const double digits = std::pow(10, 2 - std::floor(std::log10(scale)));
    cell = std::clamp(std::round(digits * moved) / digits, std::max(-limit, bounds.low),
                      std::min(limit, bounds.high));
  }
  if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) cell = 0;
  if (cell != before) editor.set(key, Value(matrix_.cells));

  const auto& species = editor.ui.status->model->species;
  if (ImGui::IsItemHovered()) {
    pointed_row_ = row;
    tooltip(fmt::format("For {} and its neighbor {}: {:.3g}\nDrag it, or right-click for 0.",
                        species[matrix_.rows[row]].name, species[matrix_.columns[column]].name,
                        cell));
  }
  ImDrawList& draw_list = *ImGui::GetWindowDrawList();
  const ImVec2 low = ImGui::GetItemRectMin();
  draw_list.AddRectFilled(low, ImGui::GetItemRectMax(), cell_color(cell / scale), 2);
  const std::string label = has_signs ? fmt::format("{:.2f}", cell) : fmt::format("{:.3g}", cell);
  const ImVec2 size = ImGui::CalcTextSize(label.c_str());
  if (side > ems(2.4F))
    draw_list.AddText({low.x + (side - size.x) / 2, low.y + (side - size.y) / 2}, kWhite,
                      label.c_str());
}

}  // namespace shoal::viewer
