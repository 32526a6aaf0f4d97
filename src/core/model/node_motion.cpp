#include "core/model/node_motion.hpp"

#include <algorithm>

namespace shoal::core {
namespace {

using Sample = AnimationChannel::Sample;

/// A time as the index of the keyframe before it and the fraction of the way to the next.
struct KeyPosition {
  std::size_t key = 0;
  double fraction = 0;
};

KeyPosition locate_key(const AnimationChannel& channel, double time) {
  const std::vector<double>& times = channel.times;
  // glTF times are floats, so compare in float precision: a step can then land on a keyframe.
  const std::size_t next =
      std::ranges::upper_bound(times, double{static_cast<float>(time)}) - times.begin();
  if (next == 0) return {};
  if (next == times.size() || channel.interpolation == AnimationChannel::Interpolation::kStep) {
    return {next - 1};
  }
  return {next - 1,
          std::clamp((time - times[next - 1]) / (times[next] - times[next - 1]), 0.0, 1.0)};
}

Sample sample_at(const AnimationChannel& channel, KeyPosition position) {
  const std::vector<Sample>& samples = channel.samples;
  const auto [key, t] = position;
  const bool is_cubic = channel.interpolation == AnimationChannel::Interpolation::kCubic;
  const std::size_t first = is_cubic ? 3 * key + 1 : key;
  Sample sample = samples[first];
  for (std::size_t k = 0; k < sample.size() && t > 0; ++k) {
    const double change = samples[first + (is_cubic ? 3 : 1)][k] - sample[k];
    if (!is_cubic) {
      sample[k] += t * change;
      continue;
    }
    const double tangents = (1 - t) * samples[first + 1][k] - t * samples[first + 2][k];
    sample[k] += scalar::Algebra().cubic_ease(t) * change +
                 t * (1 - t) * (channel.times[key + 1] - channel.times[key]) * tangents;
  }
  return sample;
}

Quaternion to_rotation(const Sample& sample) {
  return Quaternion{{sample[0], sample[1], sample[2]}, sample[3]}.normalized();
}

}  // namespace

Vec3d AnimationChannel::vector_at(double time) const {
  const Sample sample = sample_at(*this, locate_key(*this, time));
  return {sample[0], sample[1], sample[2]};
}

Quaternion AnimationChannel::rotation_at(double time) const {
  const KeyPosition position = locate_key(*this, time);
  if (interpolation != Interpolation::kLinear || position.fraction == 0 ||
      samples[position.key] == samples[position.key + 1]) {
    return to_rotation(sample_at(*this, position));
  }
  return slerp(to_rotation(samples[position.key]), to_rotation(samples[position.key + 1]),
               position.fraction);
}

std::optional<TimeSpan> AnimationChannel::active_span() const {
  std::optional<TimeSpan> span;
  for (std::size_t key = 0; key + 1 < times.size(); ++key) {
    const Sample value = sample_at(*this, {key});
    const bool curves =
        interpolation == Interpolation::kCubic && sample_at(*this, {key, 0.25}) != value;
    if (!curves && sample_at(*this, {key + 1}) == value) continue;
    if (!span) span = {times[interpolation == Interpolation::kStep ? key + 1 : key]};
    span->last = times[key + 1];
  }
  return span;
}

Affine NodeMotion::Link::at(double time) const {
  return matrix * Affine::from(translation.vector_at(time), rotation.rotation_at(time),
                               scale.vector_at(time));
}

Affine NodeMotion::at(double time) const {
  Affine to_world;
  for (const Link& link : links) to_world = link.at(start + time) * to_world;
  return to_world;
}

bool NodeMotion::jumps_between(double from, double to) const {
  const auto jumps = [&](const AnimationChannel& channel) {
    return channel.interpolation == AnimationChannel::Interpolation::kStep &&
           channel.samples[locate_key(channel, start + from).key] !=
               channel.samples[locate_key(channel, start + to).key];
  };
  return std::ranges::any_of(links, [&](const Link& link) {
    return jumps(link.translation) || jumps(link.rotation) || jumps(link.scale);
  });
}

std::optional<TimeSpan> NodeMotion::span_if_outside(TimeSpan run) const {
  std::optional<TimeSpan> whole;
  for (const Link& link : links) {
    for (const AnimationChannel* channel : {&link.translation, &link.rotation, &link.scale}) {
      const std::optional<TimeSpan> span = channel->active_span();
      if (!span) continue;
      if (span->first <= start + run.last && span->last >= start + run.first) return std::nullopt;
      whole = TimeSpan{std::min(span->first, whole.value_or(*span).first),
                       std::max(span->last, whole.value_or(*span).last)};
    }
  }
  return whole;
}

}  // namespace shoal::core
