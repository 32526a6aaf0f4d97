#include "visual/tracker.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace shoal::core {
namespace {

/// The centroid. In a periodic world it is the circular mean along each axis.
Point middle_of(const std::vector<Point>& points, const World& world) {
  Point middle;
  for (const Point& point : points) middle = middle + point;
  middle = (1 / static_cast<double>(points.size())) * middle;
  for (int axis = 0; axis < world.dimensions && world.boundary == Boundary::kWrap; ++axis) {
    const double to_angle = 2 * std::numbers::pi / world.size[axis];
    double sine = 0;
    double cosine = 0;
    for (const Point& point : points) {
      sine += std::sin(to_angle * (point - world.center())[axis]);
      cosine += std::cos(to_angle * (point - world.center())[axis]);
    }
    middle[axis] = world.center()[axis] + std::atan2(sine, cosine) / to_angle;
  }
  return middle;
}

}  // namespace

Tracker::Tracker(Subject subject, const Model& model, double smoothing)
    : subject_(std::move(subject)),
      model_(model),
      smoothing_(smoothing),
      seen_{.center = model.world.center(), .radius = length(model.world.size) / 2} {}

/// The radius that frames a single agent in close-up.
double Tracker::room_for(SpeciesId species) const {
  const Species& own = model_.species[species];
  const double size = own.length > 0 ? own.length : 2 * own.radius.high;
  const double room =
      (own.figure == FigureKind::kDot || model_.world.dimensions == 2 ? 15 : 1.3) * size;
  return room > 0 ? room : length(model_.world.size) / 20;
}

std::optional<Whereabouts> Tracker::find_species(const Frame& frame) const {
  std::size_t members = 0;
  for (const SpeciesId species : frame.species) members += subject_.counts[species] ? 1 : 0;
  if (members == 0) return std::nullopt;

  Whereabouts found;
  std::vector<Point> points;
  for (std::size_t i = 0, met = 0; i < frame.size(); ++i) {
    if (!subject_.counts[frame.species[i]] || met++ % sampling_stride(members) != 0) continue;
    points.push_back(to_point(frame.position[i]));
    found.velocity = found.velocity + to_point(frame.velocity[i]);
    found.radius = std::max(found.radius, room_for(frame.species[i]));
  }
  const double share = 1 / static_cast<double>(points.size());
  found.center = middle_of(points, model_.world);
  found.velocity = share * found.velocity;
  // The mean distance is steady, whereas the maximum would follow each straggler.
  double spread = 0;
  for (const Point& point : points) {
    spread += share * length(model_.world.nearest_image(point - found.center));
  }
  found.radius = std::max(found.radius, 1.5 * spread);
  return found;
}

std::optional<Whereabouts> Tracker::find(const Frame& frame) const {
  using enum Subject::Kind;
  if (subject_.kind == kSpecies) return find_species(frame);
  if (subject_.kind == kTarget && subject_.number < frame.targets.size()) {
    return Whereabouts{frame.targets[subject_.number], {}, length(model_.world.size) / 6};
  }
  const std::size_t i = std::ranges::lower_bound(frame.id, subject_.number) - frame.id.begin();
  if (subject_.kind != kAgent || i == frame.size() || frame.id[i] != subject_.number) {
    return std::nullopt;
  }
  return Whereabouts{to_point(frame.position[i]), to_point(frame.velocity[i]),
                     room_for(frame.species[i])};
}

void Tracker::save(Packer& out) const { out(time_.value_or(NAN), seen_); }

void Tracker::restore(Unpacker& in) {
  double time = 0;
  Whereabouts seen;
  in(time, seen);
  if (std::isnan(time)) return;
  time_ = time;
  seen_ = seen;
  is_restored_ = true;
}

const Whereabouts& Tracker::watch(const Frame& frame) {
  if (std::exchange(is_restored_, false) && time_ == frame.time) return seen_;
  const std::optional<Whereabouts> found = find(frame);
  if (!found) return seen_;
  const double elapsed = frame.time - time_.value_or(frame.time);
  time_ = frame.time;
  if (elapsed <= 0 || smoothing_ == 0) return seen_ = *found;

  const double kept = std::exp(-elapsed / smoothing_);
  seen_.radius = found->radius + kept * (seen_.radius - found->radius);
  if (subject_.kind != Subject::Kind::kSpecies) {
    // A single agent or a target is tracked exactly. Only the camera's bearing lags.
    seen_.center = found->center;
    seen_.velocity = found->velocity + kept * (seen_.velocity - found->velocity);
    return seen_;
  }
  // A critically damped alpha-beta filter.
  const World& world = model_.world;
  const double memory = kept * kept;
  const Point expected = seen_.center + elapsed * seen_.velocity;
  const Point miss = world.nearest_image(found->center - expected);
  seen_.center = world.center() +
                 world.nearest_image(expected + (1 - memory * memory) * miss - world.center());
  seen_.velocity = seen_.velocity + ((1 - memory) * (1 - memory) / elapsed) * miss;
  return seen_;
}

}  // namespace shoal::core
