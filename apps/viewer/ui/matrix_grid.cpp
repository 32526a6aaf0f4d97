#include "viewer/ui/matrix_grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "viewer/ui/probe.hpp"
#include "viewer/ui/theme.hpp"

namespace shoal::viewer {
namespace {

using core::Value;

/// With more species, the cells would be too small to click.
constexpr std::size_t kMostShown = 40;

/// Teal attracts and orange repels, which color-blind users can also tell apart.
ImU32 color_of(double value) {
  const auto share = static_cast<float>(std::min(std::abs(value), 1.0));
  const ImVec4 full = value > 0 ? ImVec4(0.05F, 0.62F, 0.56F, 1) : ImVec4(0.85F, 0.33F, 0.14F, 1);
  const auto mixed = [&](float part) { return 0.17F + share * (part - 0.17F); };
  return ImGui::ColorConvertFloat4ToU32({mixed(full.x), mixed(full.y), mixed(full.z), 1});
}

void draw_dot(const Desk& desk, core::SpeciesId species, float side) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::Dummy({side, side});
  ImGui::GetWindowDrawList()->AddCircleFilled({at.x + side / 2, at.y + side / 2},
                                              std::min(side / 2.5F, ems(0.5F)),
                                              packed(desk.color_of(species)));
  tip(desk.status->model->species[species].name);
}

}  // namespace

void MatrixGrid::draw(const Form& form, std::size_t behavior, core::Key key) {
  Desk& desk = form.desk;
  // While a cell is dragged, the scene lags behind the grid.
  const bool has_same_species = scene_ && matrix_.species == desk.status->model->species.size();
  if (scene_ != desk.status->scene && !(has_same_species && ImGui::IsAnyItemActive())) {
    scene_ = desk.status->scene;
    matrix_ = {};
    desk.listener.attempt(
        [&] { matrix_ = live::matrix_of(*scene_, behavior, key, desk.status->time); });
  }
  draw_buttons(form, key);
  const std::size_t columns = matrix_.columns.size();
  if (std::max(matrix_.rows.size(), columns) > kMostShown) {
    return paragraph("The matrix is too large to show. Copy it, and edit it in a spreadsheet.");
  }
  paragraph("How each row reacts to each column. Drag a cell up to attract, or down to repel.");
  const float side = std::floor(
      std::min(ImGui::GetContentRegionAvail().x / static_cast<float>(columns + 1) - 1, ems(2.8F)));
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {1, 1});
  ImGui::Dummy({side, side});
  for (const core::SpeciesId species : matrix_.columns) {
    ImGui::SameLine();
    draw_dot(desk, species, side);
  }
  for (std::size_t row = 0; row < matrix_.rows.size(); ++row) {
    draw_dot(desk, matrix_.rows[row], side);
    for (std::size_t column = 0; column < columns; ++column) {
      ImGui::SameLine();
      draw_cell(form, key, row, column, side);
    }
  }
  ImGui::PopStyleVar();
  ImGui::Spacing();
}

void MatrixGrid::draw_buttons(const Form& form, core::Key key) const {
  const std::size_t rows = matrix_.rows.size();
  const std::size_t columns = matrix_.columns.size();
  if (button("Randomize", "Sets every cell to a random value")) {
    form.set(key, Value(live::random_matrix(rows, columns, std::random_device()())));
  }
  ImGui::SameLine();
  if (button("Clear", "Sets every cell to 0")) form.set(key, Value(core::Matrix(rows, columns)));
  ImGui::SameLine();
  if (button("Copy", "To the clipboard, as tab-separated text")) {
    ImGui::SetClipboardText(live::to_text(matrix_.cells).c_str());
  }
  ImGui::SameLine();
  if (!button("Paste", "A matrix of the same size, from a spreadsheet or from another world"))
    return;
  const char* pasted = ImGui::GetClipboardText();
  form.desk.listener.attempt([&] {
    form.set(key, Value(live::matrix_from_text(pasted != nullptr ? pasted : "", rows, columns)));
  });
}

void MatrixGrid::draw_cell(const Form& form, core::Key key, std::size_t row, std::size_t column,
                           float side) {
  const std::string name = fmt::format("{}[{}][{}]", form.path_of(key), row, column);
  double& cell = matrix_.cells(row, column);
  const double before = cell;
  ImGui::InvisibleButton(name.c_str(), {side, side});
  mark(name);
  if (ImGui::IsItemActivated()) grabbed_ = cell;
  if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) {
    const double most = std::max(std::abs(grabbed_), 1.0);
    const double moved = grabbed_ - ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, 1).y / ems(6);
    cell = std::round(100 * std::clamp(moved, -most, most)) / 100;
  }
  if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) cell = 0;
  if (cell != before) form.set(key, Value(matrix_.cells));

  const auto& species = form.desk.status->model->species;
  if (ImGui::IsItemHovered()) {
    tip(fmt::format("How {} reacts to {}: {:.3g}\nRight-click for 0.",
                    species[matrix_.rows[row]].name, species[matrix_.columns[column]].name, cell));
  }
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const ImVec2 low = ImGui::GetItemRectMin();
  canvas.AddRectFilled(low, ImGui::GetItemRectMax(), color_of(cell), 2);
  const std::string label = fmt::format("{:.2f}", cell);
  const ImVec2 size = ImGui::CalcTextSize(label.c_str());
  if (side > ems(2.4F))
    canvas.AddText({low.x + (side - size.x) / 2, low.y + (side - size.y) / 2}, kWhite,
                   label.c_str());
}

}  // namespace shoal::viewer
