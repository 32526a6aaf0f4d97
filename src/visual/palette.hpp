#pragma once

#include "core/model/compile/look_config.hpp"
#include "layers.hpp"

namespace shoal::visual {

/// The light and the background of a look's style, in linear color.
struct Palette {
  Vec3d sun;  ///< the unit direction to it
  Vec3d sunlight;
  Vec3d sun_haze;  ///< added to the background around it
  Vec3d zenith;
  Vec3d horizon;
  Vec3d ambient_above;  ///< on a surface that faces up
  Vec3d ambient_below;
  double visibility = 0;  ///< the distance at which fog leaves 5% of a color
};

Palette palette_of(const LookConfig& look, const World& world);

}  // namespace shoal::visual
