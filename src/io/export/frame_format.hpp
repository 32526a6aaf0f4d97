#pragma once

#include <fmt/core.h>

#include <span>
#include <string>
#include <string_view>

#include "platform/byte_sink.hpp"
#include "io/export/convention.hpp"
#include "core/model/state/frame.hpp"
#include "visual/isosurface/skin.hpp"

namespace shoal::core {

/// What a format may need to know besides the frame.
struct WriteContext {
  const Model& model;
  const Workers& workers;
  std::span<const Skin> skins;  ///< the frame's, for a format that holds them
  Convention convention;
};

/// A format's approximate output size per item and frame, in bytes.
struct Bulk {
  double agent = 0;
  double pose = 0;         ///< extra per agent, if agents have an orientation
  double skin_vertex = 0;  ///< with its two faces
};

/// A file format that is written frame by frame. Each is defined in its own source file.
struct FrameFormat {
  std::string_view extension;
  /// Returns the header line of a text table, whose rows start with the frame number so that one
  /// file can hold many frames. Null for formats with one frame per file.
  std::string (*header)(const Model& model);
  bool has_row_for_each_agent;
  void (*write)(ByteSink& file, const Frame& frame, const WriteContext& context);
  Bulk bulk;

  /// Whether the format stores isosurfaces instead of agents.
  [[nodiscard]] bool holds_skins() const { return bulk.skin_vertex > 0; }
};

/// The body radius of agent `i` times its current scale, in meters.
inline float radius_of(const Frame& frame, std::size_t i, const MotionData& motion) {
  return static_cast<float>(motion.traits(frame.species[i], frame.id[i]).radius) *
         frame.scale_of(i);
}

/// The frame and time cells that start each CSV row.
inline std::string start_of_row(std::int64_t frame, double time) {
  return fmt::format("{},{:.15g},", frame, time);
}

extern const FrameFormat kAgentTableFormat;
extern const FrameFormat kPlyFormat;
extern const FrameFormat kSkinPlyFormat;
extern const FrameFormat kPrtFormat;
extern const FrameFormat kVtpFormat;
extern const FrameFormat kObjFormat;
extern const FrameFormat kMeasurementsFormat;

}  // namespace shoal::core
