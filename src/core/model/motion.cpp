#include "core/model/motion.hpp"

#include <cmath>
#include <limits>

#include "core/base/math/math.hpp"

namespace shoal::core {

MotionData::MotionData(const Model& model)
    : dt(model.timing.step),
      boundary(model.world.boundary),
      box{.low = model.world.low, .high = model.world.high, .size = model.world.size},
      traits_key(model.world.seed, "traits"),
      parting_key(model.world.seed, "parting") {
  for (int axis = 0; axis < model.world.dimensions; ++axis) {
    // The float just below 0 is a denormal, which is slow.
    const auto high = static_cast<float>(box.high[axis]);
    box.last[axis] =
        high == 0 ? -1e-20F : std::nextafter(high, std::numeric_limits<float>::lowest());
  }
  for (const Species& species : model.species) {
    const Range lifespan = species.lifespan.value_or(Range{Law().NO_LIFESPAN, Law().NO_LIFESPAN});
    const auto at = [&](double Range::*end) {
      return Law::Traits{
          .min_speed = species.min_speed.*end,
          .max_speed = species.max_speed.*end,
          .drag = species.drag.*end,
          .radius = species.radius.*end,
          .response = species.smoothing > 0 ? 1 - portable::exp(-dt / species.smoothing) : 1,
          .bounce = species.bounce,
          .lifespan = lifespan.*end,
          .mass = species.density == 0 ? species.mass : 0,
          .mass_by_area = model.world.dimensions == 2 ? species.density : 0,
          .mass_by_volume = model.world.dimensions == 3 ? species.density : 0};
    };
    lowest.push_back(at(&Range::low));
    highest.push_back(at(&Range::high));
    has_ranges = has_ranges || fields_of(lowest.back()) != fields_of(highest.back());
  }
}

MotionData::Law::Traits MotionData::traits(SpeciesId species, std::uint32_t id) const {
  if (!has_ranges) return lowest[species];
  return Law().draw_traits(lowest[species], highest[species], {traits_key.first, traits_key.second},
                           id);
}

}  // namespace shoal::core
