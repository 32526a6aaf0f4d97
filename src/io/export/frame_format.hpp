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

/// Roughly the bytes that a format takes for each of these, in a frame.
struct Bulk {
  double agent = 0;
  double pose = 0;         ///< more, if agents have an orientation
  double skin_vertex = 0;  ///< with its two faces
};

/// A way to write frames. Each is defined in a file of its own.
struct FrameFormat {
  std::string_view extension;
  /// The first line of a text table that has the frame's number at the start of each later line,
  /// and so can hold many frames. Null if a file holds one frame.
  std::string (*header)(const Model& model);
  bool has_row_for_each_agent;
  void (*write)(ByteSink& file, const Frame& frame, const WriteContext& context);
  Bulk bulk;

  /// In place of the agents.
  [[nodiscard]] bool holds_skins() const { return bulk.skin_vertex > 0; }
};

/// The body of agent `i`, less what it has shrunk, in meters.
inline float radius_of(const Frame& frame, std::size_t i, const MotionData& motion) {
  return static_cast<float>(motion.traits(frame.species[i], frame.id[i]).radius) *
         frame.scale_of(i);
}

/// How each line of a table starts.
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
