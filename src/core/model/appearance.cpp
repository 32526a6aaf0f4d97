#include "core/model/appearance.hpp"

namespace shoal::core {

Appearance::Appearance(const Model& model)
    : model_(&model),
      motion_(model),
      rng_(PoseData::variation_rng(model)),
      has_clips_(model.needs_clips()) {}

double Appearance::length(SpeciesId species, std::uint32_t id) const {
  const auto& [radii, body] =
      std::tie(model_->species[species].radius, model_->species[species].length);
  const double radius =
      radii.low == radii.high ? radii.low : motion_.agent_params(species, id).radius;
  if (body.spread == 0) return body.at(radius);
  return PoseData::Law().length_of({body.fixed, body.per_radius, body.spread}, radius, rng_, id);
}

Appearance::Variation Appearance::variation(SpeciesId species, std::uint32_t id) const {
  const Species& info = model_->species[species];
  if (!info.varies_color() && !has_clips_) return {0.5, 0.5, 0.5, 0.5};
  return PoseData::Law().variation_of(rng_, id);
}

Color Appearance::color(SpeciesId species, std::uint32_t id) const {
  const Species& info = model_->species[species];
  if (!info.varies_color()) return info.color;
  const Variation drawn = variation(species, id);
  return to_srgb(brightness_of(info.tint, drawn.brightness) *
                 mixed_color(info.color, info.second_color.value_or(info.color), drawn.color));
}

Vec3d mixed_color(Color first, Color second, double fraction) {
  return to_linear(first) + fraction * (to_linear(second) - to_linear(first));
}

}  // namespace shoal::core
