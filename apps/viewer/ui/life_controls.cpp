#include "viewer/ui/life_controls.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "viewer/session/life_edits.hpp"
#include "viewer/ui/probe.hpp"
#include "viewer/ui/theme.hpp"

namespace shoal::viewer {
namespace {

/// `apply` gets the scene and the new value.
void draw_slider(const TableEditor& editor, const std::string& name, std::string_view help,
                 double value, Bounds range, const char* format,
                 const std::function<void(Scene&, double)>& apply) {
  const std::string path = editor.path + " " + name;
  range = kept_range(editor.ui, path, value, range);
  ImGui::AlignTextToFramePadding();
  text(name);
  ImGui::SameLine(ems(8.6F));
  ImGui::SetNextItemWidth(-1);
  if (ImGui::SliderScalar(("##" + name).c_str(), ImGuiDataType_Double, &value, &range.low,
                          &range.high, format))
    editor.ui.edit([apply, value](Scene& scene, const Model&) { apply(scene, value); }, path);
  probe_mark(path);
  tooltip(help);
}

}  // namespace

void LifeControls::draw_population(const TableEditor& editor, std::size_t behavior,
                                   const SpeciesMatrix& matrix) {
  const std::vector<Species>& species = editor.ui.status->model->species;
  if (matrix.rows.empty() || matrix.species_count != species.size()) return;
  double total = 0;
  for (const SpeciesId id : matrix.rows) total += static_cast<double>(species[id].count);
  const double drag = species[matrix.rows[0]].drag.high;

  draw_slider(editor, "particles", "Of all colors together", total,
              {0, std::max(3 * total, 2000.0)}, "%.0f", [=](Scene& scene, double count) {
                set_total_count(scene, behavior, std::llround(count));
              });
  draw_slider(editor, "colors", "The number of species", static_cast<double>(matrix.rows.size()),
              {1, 12}, "%.0f", [=](Scene& scene, double count) {
                set_color_count(scene, behavior, std::llround(count));
              });
  draw_slider(editor, "drag", "Of every color", drag, {0, std::max(3 * drag, 20.0)}, "%.3g 1/s",
              [=](Scene& scene, double value) {
                for (Table* table : actor_tables(scene, behavior))
                  table->set("drag", value, kEditOrigin);
              });
}

void LifeControls::draw_curves(const TableEditor& editor, std::size_t behavior, std::size_t row) {
  const Model& model = *editor.ui.status->model;
  const auto found = std::ranges::find(model.behaviors, behavior, &Behavior::table);
  if (found == model.behaviors.end() || row >= found->actors.size() || found->neighbors.empty())
    return;
  const double range = 1.05 * std::ranges::max(found->law.radii.cells());
  if (model_ != editor.ui.status->model || row_ != row) {
    model_ = editor.ui.status->model;
    row_ = row;
    curves_.clear();
    for (const SpeciesId other : found->neighbors) {
      Curve& curve = curves_.emplace_back();
      for (const float force : force_curve(model, *found, found->actors[row], other, range))
        curve.points.emplace_back(static_cast<float>(curve.points.size() + 1), force);
    }
  }
  // The core may be far stronger than the rest, and is cut off.
  float peak = 1e-9F;
  std::string peaks;
  for (std::size_t column = 0; column < curves_.size(); ++column) {
    curves_[column].color = to_imgui_color(editor.ui.species_color(found->neighbors[column]));
    const auto outer = std::span(curves_[column].points).last(curves_[column].points.size() / 2);
    const float own = std::ranges::max(outer, {}, [](ImVec2 point) { return std::abs(point.y); }).y;
    peak =
        std::max({peak, std::abs(own), std::ranges::max(curves_[column].points, {}, &ImVec2::y).y});
    peaks += fmt::format("{}{}", column == 0 ? "" : ", ", own);
  }
  text(fmt::format("The pull on {}, out to {:.3g} m", model.species[found->actors[row]].name,
                   range / 1.05),
       kDim);
  draw_chart(curves_, {0, -1.3F * peak},
             {static_cast<float>(curves_[0].points.size()), 1.3F * peak}, ems(5));
  tooltip(
      "In m/s², by one neighbor of each color. Point at a row of the matrix to see that color's.");
  probe_value(editor.path + " curves", "[" + peaks + "]");
}

}  // namespace shoal::viewer
