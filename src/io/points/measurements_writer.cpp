// Writes a frame's measurements as one CSV row.
#include <fmt/core.h>

#include "core/sim/measure/measure.hpp"
#include "io/export/frame_format.hpp"

namespace shoal::io {
namespace {

void write_row(platform::ByteSink& file, const Frame& frame, const WriteContext& context) {
  if (!is_measured(context.model.timing, frame.number)) return;
  const AgentSubset all;
  Frame fetched;
  const Frame& step = frame.step_before
                          ? fetch(*frame.step_before, all, context.model, context.workers, fetched)
                          : frame;
  std::string row = row_prefix(context.space.frame_number(frame.number), step.time);
  for_each_measurement(context.model, measure(step, context.model, context.workers),
                       [&](const char* /*name*/, double value, Analysis /*analysis*/) {
                         row += fmt::format("{:.9g},", value);
                       });
  for (std::size_t k = 0; k < context.omitted_columns; ++k)
    row.resize(row.rfind(',', row.size() - 2) + 1);
  row.back() = '\n';
  file.write(row);
}

std::string measurements_header(const Model& model) {
  std::string names = "frame,time";
  for_each_measurement(model, {}, [&](const char* name, double /*value*/, Analysis /*analysis*/) {
    names += ',' + csv_cell(name);
  });
  return names + "\n";
}

}  // namespace

const FrameFormat kMeasurementsFormat{".csv", measurements_header, write_row};

}  // namespace shoal::io
