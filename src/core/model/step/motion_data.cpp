#include "core/model/step/motion_data.hpp"

#include <cmath>
#include <limits>

#include "core/base/math/portable_math.hpp"

namespace shoal::core {

MotionData::MotionData(const Model& model, std::optional<double> time)
    : dt(model.timing.step),
      boundary(model.world.boundary),
      box{.low = model.world.low, .high = model.world.high, .size = model.world.size},
      params_key(params_key_of(model)),
      jitter_key(model.world.seed, "parting") {
  for (int axis = 0; axis < model.world.dimensions; ++axis) {
    // The float just below 0 is a denormal, which is slow.
    const auto high = static_cast<float>(box.high[axis]);
    box.last[axis] =
        high == 0 ? -1e-20F : std::nextafter(high, std::numeric_limits<float>::lowest());
  }
  for (const Species& initial : model.species) {
    const auto now =
        time && !initial.keyframed.empty() ? std::optional(initial.at(*time)) : std::nullopt;
    const Species& species = now ? *now : initial;
    const Range lifespan = species.lifespan.value_or(Range{Law().NO_LIFESPAN, Law().NO_LIFESPAN});
    const auto at = [&](double Range::*end) {
      return Law::AgentParams{
          .min_speed = species.min_speed.*end,
          // What would steer a hero has no effect, but must be finite.
          .max_speed = species.is_hero ? 0 : species.max_speed.*end,
          .drag = species.drag.*end,
          .radius = species.radius.*end,
          .response = species.smoothing > 0 ? 1 - portable::exp(-dt / species.smoothing) : 1,
          .bounce = species.bounce,
          .lifespan = lifespan.*end,
          .mass = species.density == 0 ? species.mass : 0,
          .mass_by_area = model.world.dimensions == 2 ? species.density : 0,
          .mass_by_volume = model.world.dimensions == 3 ? species.density : 0};
    };
    min_params.push_back(at(&Range::low));
    max_params.push_back(at(&Range::high));
    has_ranges =
        has_ranges || flatten_fields(min_params.back()) != flatten_fields(max_params.back());
  }
}

MotionData::Law::AgentParams MotionData::agent_params(SpeciesId species, std::uint32_t id) const {
  if (!has_ranges) return min_params[species];
  return Law().sample_params(min_params[species], max_params[species],
                             {params_key.first, params_key.second}, id);
}

}  // namespace shoal::core
