#include "viewer/ui/plots.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "viewer/ui/chart.hpp"
#include "viewer/ui/probe.hpp"
#include "viewer/ui/theme.hpp"

namespace shoal::viewer {
namespace {

constexpr std::size_t kMaxRows = 600;

void set_measured(UiState& ui, bool is_measured) {
  ui.sim_thread.send([=](Session&, Playback& playback) { playback.is_measured = is_measured; });
}

}  // namespace

void Plots::update() {
  if (!scene_.empty() && scene_ != ui_.status->name) {
    scene_.clear();
    set_measured(ui_, false);
  }
  const std::shared_ptr<const MeasurementRow>& row = ui_.status->measured;
  if (!row || (!rows_.empty() && rows_.back() == row)) return;
  if (!rows_.empty() &&
      (rows_.back()->run_id != row->run_id || rows_.back()->values.size() != row->values.size()))
    rows_.clear();
  if (!rows_.empty() && rows_.back()->time == row->time) rows_.pop_back();
  rows_.push_back(row);
  if (rows_.size() > kMaxRows) rows_.pop_front();
}

void Plots::draw() {
  if (scene_.empty()) set_measured(ui_, true);
  scene_ = ui_.status->name;
  if (rows_.empty()) return;
  const MeasurementRow& now = *rows_.back();
  text(fmt::format("From {:.1f} s to {:.1f} s", rows_.front()->time, now.time), kDim);
  for (std::size_t k = 0; k < now.values.size(); ++k) {
    Curve curve{.color = kAccent};
    for (const auto& row : rows_) curve.points.emplace_back(row->time, row->values[k].second);
    const auto [low, high] = std::ranges::minmax(curve.points, {}, &ImVec2::y);
    const auto& [name, value] = now.values[k];
    text(name);
    ImGui::SameLine();
    text(fmt::format("{:.5g}", value), kAmber);
    probe_mark("plot " + name);
    probe_value("plot " + name, fmt::format("[{}, {}]", rows_.size(), value));
    if (low.y < high.y)
      draw_chart({&curve, 1}, {curve.points.front().x, low.y}, {curve.points.back().x, high.y},
                 ems(3.2F));
  }
}

}  // namespace shoal::viewer
