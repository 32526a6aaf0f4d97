#pragma once

#include <cmath>
#include <string>
#include <string_view>

#include "core/base/parameters/value.hpp"

namespace shoal::core {

/// A little later than `time`, so that a step that misses a cue only by rounding meets it.
inline double forgiving(double time) { return time + 1e-14 * std::abs(time); }

/// Builds keyframes from their parts as typed. Refuses them blaming `origin`.
Value::Keyframes make_keyframes(const Value& keys, const Value& ease, const Value& loop,
                                std::string_view name, std::string_view origin);

std::string to_toml(const Value::Keyframes& keyframes);

/// Depends only on the keys on either side of `time`, and holds still before the first.
Value value_at(const Value::Keyframes& keyframes, double time);

/// The area under keyframes of one number, from their first time to `time`. It is negative before.
double area_until(const Value::Keyframes& keyframes, double time);

/// Whether a step or the end of a loop changes it at once, after `from` and up to `to`.
bool jumps_between(const Value::Keyframes& keyframes, double from, double to);

}  // namespace shoal::core
