#pragma once

#include "core/model/appearance.hpp"
#include "core/model/state/frame.hpp"
#include "visual/render_assets.hpp"

namespace shoal::visual {

/// How each agent of a frame is shown, in pictures and in exports alike.
class AgentLooks {
 public:
  /// Both must outlive it.
  AgentLooks(const RenderAssets& assets, const Model& model)
      : assets_(&assets), appearance_(model) {}

  /// At its full size.
  [[nodiscard]] float length(SpeciesId species, std::uint32_t id) const;
  [[nodiscard]] Appearance::Variation variation(SpeciesId species, std::uint32_t id) const {
    return appearance_.variation(species, id);
  }
  /// Linear, with its `tint`.
  [[nodiscard]] Vec3d color(SpeciesId species, std::uint32_t id) const;

  /// The frame must have poses.
  [[nodiscard]] static ClipBlend::ClipState clip_state(const Frame& frame, std::size_t i,
                                                       double timing);
  /// Where the origin of its model goes. See `sinking`.
  [[nodiscard]] Vec3 position(const Frame& frame, std::size_t i) const;

 private:
  const RenderAssets* assets_;
  Appearance appearance_;
};

}  // namespace shoal::visual
