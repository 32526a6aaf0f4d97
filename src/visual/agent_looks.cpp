#include "visual/agent_looks.hpp"

namespace shoal::visual {

float AgentLooks::length(SpeciesId species, std::uint32_t id) const {
  const std::optional<double>& own = assets_->materials[species].own_length;
  return static_cast<float>(own ? *own : appearance_.length(species, id));
}

Vec3d AgentLooks::color(SpeciesId species, std::uint32_t id) const {
  const RenderAssets::SpeciesMaterial& material = assets_->materials[species];
  const Appearance::Variation drawn = variation(species, id);
  return brightness_of(material.tint, drawn.brightness) *
         mixed_color(material.color, material.second_color, drawn.color);
}

ClipBlend::ClipState AgentLooks::clip_state(const Frame& frame, std::size_t i, double timing) {
  const auto weight = [&](const std::vector<float>& column) {
    return column.empty() ? 0 : column[i];
  };
  return ClipBlend().clip_state(weight(frame.clip_glide), weight(frame.clip_rest),
                                weight(frame.clip_walk), frame.phase[i],
                                static_cast<float>(timing));
}

Vec3 AgentLooks::position(const Frame& frame, std::size_t i) const {
  const RenderAssets::SpeciesMaterial& material = assets_->materials[frame.species[i]];
  if (frame.height.empty() || frame.clip_rest.empty() || material.mesh < 0)
    return frame.position[i];
  const float size = length(frame.species[i], frame.id[i]) * frame.scale_of(i);
  const float drop =
      ClipBlend().sinking(material.clips, clip_state(frame, i, 0), frame.height[i], size);
  const Quat turn = frame.orientation[i];
  return to_vec3(to_vec3d(frame.position[i]) -
                 Quaternion{Vec3d(turn), turn.w}.rotate({0, drop, 0}));
}

}  // namespace shoal::visual
