#pragma once

#include <fmt/core.h>

#include <span>
#include <string>
#include <string_view>

#include "core/model/state/frame.hpp"
#include "io/export/export_space.hpp"
#include "platform/byte_sink.hpp"
#include "visual/isosurface/isosurface.hpp"

namespace shoal::io {

/// What a format may need to know besides the frame.
struct WriteContext {
  const Model& model;
  const ThreadPool& workers;
  std::span<const visual::Isosurface> surfaces;  ///< the frame's, for a format that holds them
  ExportSpace space;
  std::size_t omitted_columns = 0;  ///< at the end of a table of measurements
};

/// A format's approximate output size per item and frame, in bytes.
struct BytesPerItem {
  double agent = 0;
  double pose = 0;            ///< extra per agent, if agents have an orientation
  double surface_vertex = 0;  ///< with its two faces
};

/// A file format that is written frame by frame. Each is defined in its own source file.
struct FrameFormat {
  std::string_view extension;
  /// Returns the header line of a text table, whose rows start with the frame number so that one
  /// file can hold many frames. Null for formats with one frame per file.
  std::string (*header)(const Model& model);
  void (*write)(platform::ByteSink& file, const Frame& frame, const WriteContext& context);
  BytesPerItem bytes_per;

  /// Whether the format stores isosurfaces instead of agents.
  [[nodiscard]] bool holds_surfaces() const { return bytes_per.surface_vertex > 0; }
};

/// The body radius of agent `i` times its current scale, in meters.
inline float radius_of(const Frame& frame, std::size_t i, const MotionData& motion) {
  return static_cast<float>(motion.agent_params(frame.species[i], frame.id[i]).radius) *
         frame.scale_of(i);
}

/// Formats one cell, quoted if it contains a quote or any common separator.
inline std::string csv_cell(std::string_view text) {
  if (text.find_first_of("\",;\t\n") == std::string_view::npos) return std::string(text);
  std::string cell = "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

/// The frame and time cells that start each CSV row.
inline std::string row_prefix(std::int64_t frame, double time) {
  return fmt::format("{},{:.15g},", frame, time);
}

extern const FrameFormat kAgentTableFormat;
extern const FrameFormat kPlyFormat;
extern const FrameFormat kSurfacePlyFormat;
extern const FrameFormat kPrtFormat;
extern const FrameFormat kVtpFormat;
extern const FrameFormat kObjFormat;
extern const FrameFormat kMeasurementsFormat;

}  // namespace shoal::io
