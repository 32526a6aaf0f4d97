#pragma once

#include "core/behaviors/behavior.hpp"

namespace shoal::core {

/// Adds the keys of Reynolds' steering to a behavior's schema.
template <class Base>
struct SteeringKeys : Base {
  Key max_steer = this->add({.name = "max_steer",
                             .fallback = 8,
                             .bounds = kNotNegative,
                             .unit = "m/s²",
                             .help = "The largest steering acceleration, before weighting."});
  Key speed = this->add({.name = "speed",
                         .fallback_in_words = "each agent's `max_speed`",
                         .bounds = kNotNegative,
                         .unit = "m/s",
                         .help = "The speed that it steers towards."});

 protected:
  Key add_weight(int fallback) {
    return this->add(
        {.name = "weight", .fallback = fallback, .help = "Its weight among the behaviors."});
  }
};

/// Throws InputError if `speed` is not set and a species has no `max_speed`.
void require_speed(const Table& table, Key speed, const Setting& setting);

template <class Law, class Base>
typename Law::Steering steering_of(const Table& table, const SteeringKeys<Base>& keys,
                                   const Setting& setting) {
  require_speed(table, keys.speed, setting);
  return {.max_steer = table.number(keys.max_steer), .speed = table.number_or(keys.speed, -1)};
}

}  // namespace shoal::core
