#pragma once

#include "core/behaviors/behavior.hpp"

namespace shoal::core {

/// Adds the keys of Reynolds' steering to a behavior's schema.
template <class Base>
struct SteeringKeys : Base {
  Key max_steer = this->add({.name = "max_steer",
                             .default_value = 8,
                             .bounds = kNotNegative,
                             .unit = "m/s²",
                             .help = "The largest steering acceleration, before weighting."});
  Key speed = this->add({.name = "speed",
                         .default_text = "each agent's `max_speed`",
                         .bounds = kNotNegative,
                         .unit = "m/s",
                         .help = "The speed that it steers towards."});

 protected:
  Key add_weight(int default_value) {
    return this->add({.name = "weight",
                      .default_value = default_value,
                      .help = "Its weight among the behaviors."});
  }
};

/// Throws InputError if `speed` is not set and a species has no `max_speed`.
void require_speed(const Table& table, Key speed, const PrepareContext& context);

template <class Law, class Base>
typename Law::Steering make_steering(const Table& table, const SteeringKeys<Base>& keys,
                                     const PrepareContext& context) {
  require_speed(table, keys.speed, context);
  return {.max_steer = table.number(keys.max_steer),
          .speed = table.number_or(keys.speed, -1),
          .is_planar = context.dimensions == 2 ? 1.0 : 0.0};
}

}  // namespace shoal::core
