#include "visual/subject_tracker.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace shoal::visual {
namespace {

/// The centroid. In a periodic world it is the circular mean along each axis.
Vec3d periodic_centroid(const std::vector<Vec3d>& points, const World& world) {
  Vec3d middle;
  for (const Vec3d& point : points) middle = middle + point;
  middle = (1 / static_cast<double>(points.size())) * middle;
  for (int axis = 0; axis < world.dimensions && world.boundary == Boundary::kWrap; ++axis) {
    const double to_angle = 2 * std::numbers::pi / world.size[axis];
    double sine = 0;
    double cosine = 0;
    for (const Vec3d& point : points) {
      sine += std::sin(to_angle * (point - world.center())[axis]);
      cosine += std::cos(to_angle * (point - world.center())[axis]);
    }
    middle[axis] = world.center()[axis] + std::atan2(sine, cosine) / to_angle;
  }
  return middle;
}

}  // namespace

SubjectTracker::SubjectTracker(CameraSubject subject, const Model& model,
                               const RenderAssets& assets, double smoothing)
    : subject_(std::move(subject)),
      model_(model),
      assets_(assets),
      smoothing_(smoothing),
      bounds_{.center = model.world.center(), .radius = length(model.world.size) / 2} {}

/// The radius that frames a single agent in close-up.
double SubjectTracker::framing_radius(SpeciesId species) const {
  const Species& info = model_.species[species];
  const double size =
      assets_.materials[species].own_length.value_or(info.length.at(info.radius.high));
  const double radius =
      (info.mesh_kind == MeshKind::kDot || model_.world.dimensions == 2 ? 15 : 1.3) * size;
  return radius > 0 ? radius : length(model_.world.size) / 20;
}

std::optional<SubjectBounds> SubjectTracker::find_species(const Frame& frame) const {
  std::size_t members = 0;
  for (const SpeciesId species : frame.species) members += subject_.has_species[species] ? 1 : 0;
  if (members == 0) return std::nullopt;

  SubjectBounds found;
  std::vector<Vec3d> points;
  for (std::size_t i = 0, visited = 0; i < frame.size(); ++i) {
    if (!subject_.has_species[frame.species[i]] || visited++ % sampling_stride(members) != 0)
      continue;
    points.push_back(to_vec3d(frame.position[i]));
    found.velocity = found.velocity + to_vec3d(frame.velocity[i]);
    found.radius = std::max(found.radius, framing_radius(frame.species[i]));
  }
  const double weight = 1 / static_cast<double>(points.size());
  found.center = periodic_centroid(points, model_.world);
  found.velocity = weight * found.velocity;
  // The mean distance is steady, whereas the maximum would follow each straggler.
  double spread = 0;
  for (const Vec3d& point : points) {
    spread += weight * length(model_.world.minimum_image(point - found.center));
  }
  found.radius = std::max(found.radius, 1.5 * spread);
  return found;
}

std::optional<SubjectBounds> SubjectTracker::find(const Frame& frame) const {
  using enum CameraSubject::Kind;
  if (subject_.kind == kSpecies) return find_species(frame);
  if (subject_.kind == kTarget && subject_.index < frame.targets.size()) {
    return SubjectBounds{frame.targets[subject_.index], {}, length(model_.world.size) / 6};
  }
  const std::optional<std::size_t> i = find_agent(frame);
  if (!i) return std::nullopt;
  return SubjectBounds{to_vec3d(frame.position[*i]), to_vec3d(frame.velocity[*i]),
                       framing_radius(frame.species[*i])};
}

std::optional<std::size_t> SubjectTracker::find_agent(const Frame& frame) const {
  if (subject_.kind != CameraSubject::Kind::kAgent) return std::nullopt;
  const auto found = std::ranges::lower_bound(frame.id, subject_.index);
  if (found == frame.id.end() || *found != subject_.index) return std::nullopt;
  return found - frame.id.begin();
}

void SubjectTracker::save(BinaryWriter& out) const { out(time_.value_or(NAN), bounds_); }

void SubjectTracker::restore(BinaryReader& in) {
  double time = 0;
  SubjectBounds bounds;
  in(time, bounds);
  if (std::isnan(time)) return;
  time_ = time;
  bounds_ = bounds;
  is_restored_ = true;
}

const SubjectBounds& SubjectTracker::update(const Frame& frame) {
  walker_orientation_.reset();
  if (const auto i = find_agent(frame); i && !frame.clip_walk.empty() && frame.clip_walk[*i] > 0.5)
    walker_orientation_ = {Vec3d(frame.orientation[*i]), frame.orientation[*i].w};
  if (std::exchange(is_restored_, false) && time_ == frame.time) return bounds_;
  const std::optional<SubjectBounds> found = find(frame);
  if (!found) return bounds_;
  const double elapsed = frame.time - time_.value_or(frame.time);
  time_ = frame.time;
  if (elapsed <= 0 || smoothing_ == 0) return bounds_ = *found;

  const double decay = std::exp(-elapsed / smoothing_);
  bounds_.radius = found->radius + decay * (bounds_.radius - found->radius);
  if (subject_.kind != CameraSubject::Kind::kSpecies) {
    // A single agent or a target is tracked exactly. Only the camera's bearing lags.
    bounds_.center = found->center;
    bounds_.velocity = found->velocity + decay * (bounds_.velocity - found->velocity);
    return bounds_;
  }
  // A critically damped alpha-beta filter.
  const World& world = model_.world;
  const double memory = decay * decay;
  const Vec3d expected = bounds_.center + elapsed * bounds_.velocity;
  const Vec3d residual = world.minimum_image(found->center - expected);
  bounds_.center =
      world.center() +
      world.minimum_image(expected + (1 - memory * memory) * residual - world.center());
  bounds_.velocity = bounds_.velocity + ((1 - memory) * (1 - memory) / elapsed) * residual;
  return bounds_;
}

}  // namespace shoal::visual
