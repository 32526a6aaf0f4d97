#include "core/model/node_motion.hpp"

#include <algorithm>

namespace shoal::core {
namespace {

using Sample = Channel::Sample;

/// A time as the index of the keyframe before it and the fraction of the way to the next.
struct Place {
  std::size_t key = 0;
  double share = 0;
};

Place place_of(const Channel& channel, double time) {
  const std::vector<double>& times = channel.times;
  // glTF times are floats, so compare in float precision: a step can then land on a keyframe.
  const std::size_t next =
      std::ranges::upper_bound(times, double{static_cast<float>(time)}) - times.begin();
  if (next == 0) return {};
  if (next == times.size() || channel.interpolation == Channel::Interpolation::kStep) {
    return {next - 1};
  }
  return {next - 1,
          std::clamp((time - times[next - 1]) / (times[next] - times[next - 1]), 0.0, 1.0)};
}

Sample sample_at(const Channel& channel, Place place) {
  const std::vector<Sample>& samples = channel.samples;
  const auto [key, t] = place;
  const bool is_cubic = channel.interpolation == Channel::Interpolation::kCubic;
  const std::size_t first = is_cubic ? 3 * key + 1 : key;
  Sample sample = samples[first];
  for (std::size_t k = 0; k < sample.size() && t > 0; ++k) {
    const double change = samples[first + (is_cubic ? 3 : 1)][k] - sample[k];
    if (!is_cubic) {
      sample[k] += t * change;
      continue;
    }
    const double tangents = (1 - t) * samples[first + 1][k] - t * samples[first + 2][k];
    sample[k] += scalar::Algebra().ease(t) * change +
                 t * (1 - t) * (channel.times[key + 1] - channel.times[key]) * tangents;
  }
  return sample;
}

Quaternion to_rotation(const Sample& sample) {
  return Quaternion{{sample[0], sample[1], sample[2]}, sample[3]}.normalized();
}

}  // namespace

Point Channel::point_at(double time) const {
  const Sample sample = sample_at(*this, place_of(*this, time));
  return {sample[0], sample[1], sample[2]};
}

Quaternion Channel::rotation_at(double time) const {
  const Place place = place_of(*this, time);
  if (interpolation != Interpolation::kLinear || place.share == 0 ||
      samples[place.key] == samples[place.key + 1]) {
    return to_rotation(sample_at(*this, place));
  }
  return slerp(to_rotation(samples[place.key]), to_rotation(samples[place.key + 1]), place.share);
}

Affine NodeMotion::Link::at(double time) const {
  return matrix *
         Affine::from(translation.point_at(time), rotation.rotation_at(time), scale.point_at(time));
}

Affine NodeMotion::at(double time) const {
  Affine whole;
  for (const Link& link : links) whole = link.at(time) * whole;
  return whole;
}

bool NodeMotion::jumps_between(double from, double to) const {
  const auto jumps = [&](const Channel& channel) {
    return channel.interpolation == Channel::Interpolation::kStep &&
           channel.samples[place_of(channel, from).key] !=
               channel.samples[place_of(channel, to).key];
  };
  return std::ranges::any_of(links, [&](const Link& link) {
    return jumps(link.translation) || jumps(link.rotation) || jumps(link.scale);
  });
}

}  // namespace shoal::core
