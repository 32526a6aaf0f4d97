#include "core/base/parameters/keyframes.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace shoal::core {
namespace {

using List = Value::List;

/// In the order of `Ease`.
const std::vector<std::string>& ease_names() {
  static const std::vector<std::string> names = {"linear", "smooth", "step"};
  return names;
}

/// Whether two values can be interpolated. A single number is broadcast against a list.
bool can_mix(const Value& a, const Value& b) {
  if (a.is<List>() && b.is<List>()) return std::ranges::equal(a.as<List>(), b.as<List>(), can_mix);
  return (a.is_number() || a.is<List>()) && (b.is_number() || b.is<List>());
}

Value mix(const Value& a, const Value& b, double fraction) {
  if (a.is_number() && b.is_number()) {
    const auto [low, high] = std::minmax({a.number(), b.number()});
    return std::clamp(a.number() + fraction * (b.number() - a.number()), low, high);
  }
  const auto part = [](const Value& whole, std::size_t k) -> const Value& {
    return whole.is_number() ? whole : whole.as<List>()[k];
  };
  List parts;
  for (std::size_t k = 0; k < (a.is_number() ? b : a).as<List>().size(); ++k) {
    parts.push_back(mix(part(a, k), part(b, k), fraction));
  }
  return parts;
}

Ease find_ease(const Value& ease, std::string_view name, std::string_view origin) {
  const std::string word = ease.is<std::string>() ? ease.as<std::string>() : "";
  const auto found = std::ranges::find(ease_names(), word);
  if (found == ease_names().end()) {
    refuse(origin, "the ease of {} cannot be {}; {}", quote(name), ease.brief(),
           suggest(word, ease_names()));
  }
  return static_cast<Ease>(found - ease_names().begin());
}

/// The total duration of the loops that are complete by `time`, in seconds.
double completed_loop_time(const Value::Keyframes& keyframes, double time) {
  const double period = keyframes.times.back() - keyframes.times.front();
  if (!keyframes.loops || period == 0 || nudged_later(time) < keyframes.times.back()) return 0;
  return period * std::floor((nudged_later(time) - keyframes.times.front()) / period);
}

/// The integral of the easing curve from 0 to `fraction`.
double ease_integral(Ease ease, double fraction) {
  if (ease == Ease::kStep) return 0;
  return ease == Ease::kLinear ? fraction * fraction / 2
                               : fraction * fraction * fraction * (1 - fraction / 2);
}

double loop_integral(const Value::Keyframes& keyframes, double time) {
  const std::vector<double>& times = keyframes.times;
  double area = keyframes.values.front().number() * std::min(0.0, time - times.front()) +
                keyframes.values.back().number() * std::max(0.0, time - times.back());
  for (std::size_t k = 1; k < times.size() && times[k - 1] < time; ++k) {
    const double length = times[k] - times[k - 1];
    const double fraction = std::min(1.0, (time - times[k - 1]) / length);
    const double from = keyframes.values[k - 1].number();
    const double rise = keyframes.values[k].number() - from;
    area += length * (from * fraction + rise * ease_integral(keyframes.ease, fraction));
  }
  return area;
}

}  // namespace

Value::Keyframes make_keyframes(const Value& keys, const Value& ease, const Value& loop,
                                std::string_view name, std::string_view origin) {
  if (!keys.is<List>() || keys.as<List>().empty()) {
    refuse(origin, "{} has no keyframes; write keys = [[time, value], ...]", quote(name));
  }
  if (!loop.is<bool>()) {
    refuse(origin, "the loop of {} cannot be {}; use true or false", quote(name), loop.brief());
  }
  Value::Keyframes keyframes{.ease = find_ease(ease, name, origin), .loops = loop.as<bool>()};
  for (const Value& key : keys.as<List>()) {
    if (!key.is<List>() || key.as<List>().size() < 2 || !key.as<List>()[0].is_number() ||
        !std::isfinite(key.as<List>()[0].number())) {
      refuse(origin, "a keyframe of {} cannot be {}; write [time, value]", quote(name),
             key.brief());
    }
    const List& parts = key.as<List>();
    const double time = parts[0].number();
    // [time, x, y, z] is [time, [x, y, z]].
    const Value value = parts.size() == 2 ? parts[1] : List(parts.begin() + 1, parts.end());
    if (!keyframes.times.empty() && time <= keyframes.times.back()) {
      refuse(origin,
             "the keyframes of {} go from time {} to {}; list them in order, each time once",
             quote(name), keyframes.times.back(), time);
    }
    if (!can_mix(keyframes.values.empty() ? value : keyframes.values.back(), value)) {
      refuse(origin, "{} cannot move to {}; use numbers, and as many in each keyframe", quote(name),
             value.brief());
    }
    keyframes.times.push_back(time);
    keyframes.values.push_back(value);
  }
  return keyframes;
}

std::string to_toml(const Value::Keyframes& keyframes) {
  List keys;
  for (std::size_t k = 0; k < keyframes.times.size(); ++k) {
    keys.emplace_back(List{keyframes.times[k], keyframes.values[k]});
  }
  return fmt::format("{{ keys = {}, ease = {}{} }}", Value(keys).to_toml(),
                     quote(ease_names()[static_cast<std::size_t>(keyframes.ease)]),
                     keyframes.loops ? ", loop = true" : "");
}

Value value_at(const Value::Keyframes& keyframes, double time) {
  const std::vector<double>& times = keyframes.times;
  const double loops = completed_loop_time(keyframes, time);
  const std::size_t next =
      std::ranges::upper_bound(times, nudged_later(time) - loops) - times.begin();
  time -= loops;
  if (next == 0) return keyframes.values.front();
  if (next == times.size() || keyframes.ease == Ease::kStep) return keyframes.values[next - 1];
  double fraction = std::max(0.0, time - times[next - 1]) / (times[next] - times[next - 1]);
  if (keyframes.ease == Ease::kSmooth) fraction = scalar::Algebra().cubic_ease(fraction);
  return mix(keyframes.values[next - 1], keyframes.values[next], fraction);
}

double integral_until(const Value::Keyframes& keyframes, double time) {
  const double loop_time = completed_loop_time(keyframes, time);
  const double area = loop_integral(keyframes, time - loop_time);
  if (loop_time == 0) return area;
  const double loops = std::round(loop_time / (keyframes.times.back() - keyframes.times.front()));
  return area + loops * loop_integral(keyframes, keyframes.times.back());
}

bool jumps_between(const Value::Keyframes& keyframes, double from, double to) {
  if (keyframes.ease == Ease::kStep) {
    return value_at(keyframes, from).to_toml() != value_at(keyframes, to).to_toml();
  }
  return completed_loop_time(keyframes, from) != completed_loop_time(keyframes, to) &&
         keyframes.values.front().to_toml() != keyframes.values.back().to_toml();
}

}  // namespace shoal::core
