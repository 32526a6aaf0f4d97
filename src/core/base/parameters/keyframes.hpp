#pragma once

#include <cmath>
#include <string>
#include <string_view>

#include "core/base/parameters/value.hpp"

namespace shoal::core {

/// Slightly later than `time`, so that a step that falls short of an event only by rounding error
/// still triggers it.
inline double nudged_later(double time) { return time + 1e-14 * std::abs(time); }

/// Builds keyframes from the user's values. Throws InputError, citing `origin`, if they are
/// invalid.
Value::Keyframes make_keyframes(const Value& keys, const Value& ease, const Value& loop,
                                std::string_view name, std::string_view origin);

std::string to_toml(const Value::Keyframes& keyframes);

/// Interpolates between the keyframes on either side of `time`. Constant before the first.
Value value_at(const Value::Keyframes& keyframes, double time);

/// The integral of scalar keyframes from their first time to `time`, which may be earlier.
double integral_until(const Value::Keyframes& keyframes, double time);

/// Whether a step ease or a loop's restart makes the value discontinuous in (`from`, `to`].
bool jumps_between(const Value::Keyframes& keyframes, double from, double to);

}  // namespace shoal::core
