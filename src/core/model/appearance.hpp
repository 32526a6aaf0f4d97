#pragma once

#include "core/model/step/motion_data.hpp"
#include "core/model/step/pose_data.hpp"

namespace shoal::core {

/// Each agent's own size and color. They are never stored, but derived from the seed and its id.
class Appearance {
 public:
  using Variation = PoseData::Law::Variation;

  /// The model must outlive it.
  explicit Appearance(const Model& model);

  /// Of its model at full size, from nose to tail.
  [[nodiscard]] double length(SpeciesId species, std::uint32_t id) const;
  /// The middle of each range, if nothing of its species varies.
  [[nodiscard]] Variation variation(SpeciesId species, std::uint32_t id) const;
  [[nodiscard]] Color color(SpeciesId species, std::uint32_t id) const;

 private:
  const Model* model_;
  MotionData motion_;
  PoseData::Law::RngState rng_;
  bool has_clips_;
};

/// A species' colors, mixed in linear light.
Vec3d mixed_color(Color first, Color second, double fraction);

/// What `tint` multiplies an agent's linear color by.
inline double brightness_of(double tint, double fraction) { return 1 + tint * (2 * fraction - 1); }

}  // namespace shoal::core
