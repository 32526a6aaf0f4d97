#include "visual/camera.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/parameters/keyframes.hpp"
#include "core/model/obstacle.hpp"

namespace shoal::core {
namespace {

using Kind = Subject::Kind;

const CameraKeys& keys() { return keys_of<CameraKeys>(); }

constexpr double kRadiansPerDegree = std::numbers::pi / 180;

Point turned_about_y(const Point& point, double degrees) {
  return Quaternion::from_degrees({0, degrees, 0}).turn(point);
}

/// The direction to a camera, with the azimuth measured from +z towards +x.
Point way_to(double degrees_round, double degrees_above) {
  return Quaternion::from_degrees({-degrees_above, degrees_round, 0}).turn({0, 0, 1});
}

/// The distance along `direction` from a box's center at which all its corners are in view.
double distance_to_fit(const Point& size, const Point& way, double slope, double aspect) {
  Shot shot;
  look_along(shot, -1.0 * way);
  double distance = 0;
  for (unsigned k = 0; k < 8; ++k) {
    const Point corner = Extent{-0.5 * size, 0.5 * size}.corner(k);
    const double aside =
        std::max(std::abs(dot(corner, shot.right)) / aspect, std::abs(dot(corner, shot.up)));
    distance = std::max(distance, aside / slope + dot(corner, way));
  }
  return distance;
}

/// An open world's box does not bound the agents, so by default the camera follows them.
Subject subject_for(const Scene& scene, const Model& model) {
  Subject followed = subject_of(scene, model, keys().follow);
  if (followed.kind == Kind::kNone && model.world.boundary == Boundary::kOpen) {
    followed.kind = Kind::kSpecies;
  }
  return followed;
}

/// Birds are best seen against the sky, obstacles from slightly above, and water from within it.
Camera::Stance stance_for(const Scene& scene, const Look& look) {
  if (look.style == Style::kDark) return {17, 1};
  if (look.style == Style::kUnderwater) return {5, 0.62};
  if (!scene.obstacles().empty()) return {11, 0.9};
  return {look.floor ? 0.0 : -10.0, 0.75};
}

/// A camera that follows a subject ignores a fixed `look_at` point.
Subject aim_for(const Scene& scene, const Model& model, bool follows) {
  const Subject aim = subject_of(scene, model, keys().look_at);
  return follows && aim.kind == Kind::kPoint ? Subject() : aim;
}

}  // namespace

void look_along(Shot& shot, const Point& way) {
  scalar::Algebra algebra;
  if (algebra.is_zero(way)) return;
  shot.forward = algebra.unit(way);
  shot.right = algebra.level_side(-1.0 * shot.forward, {0, 1, 0});
  shot.up = cross(shot.right, shot.forward);
}

Camera::Camera(const Scene& scene, const Model& model, const Scenery& scenery, double aspect)
    : table_(scene.camera()),
      world_(model.world),
      stance_(stance_for(scene, scenery.look)),
      aspect_(aspect),
      follows_(subject_of(scene, model, keys().follow).kind != Kind::kNone),
      motion_(follows_ ? nullptr : scenery.camera_motion.get()),
      subject_(subject_for(scene, model), model, table_.number(keys().smoothing)),
      aim_(aim_for(scene, model, follows_), model, table_.number(keys().smoothing)) {}

void Camera::save(Packer& out) const {
  subject_.save(out);
  aim_.save(out);
  out(bearing_);
}

void Camera::restore(Unpacker& in) {
  subject_.restore(in);
  aim_.restore(in);
  in(bearing_);
}

std::vector<std::uint32_t> Camera::watched_ids() const {
  std::vector<std::uint32_t> ids;
  for (const Tracker* tracker : {&subject_, &aim_}) {
    if (tracker->kind() == Subject::Kind::kAgent) ids.push_back(tracker->subject().number);
  }
  std::ranges::sort(ids);
  return ids;
}

/// A keyframed rate is integrated in fixed steps, so the angle is independent of the frame rate.
double Camera::orbit_by(double time) {
  if (!table_.is_keyframed(keys().orbit)) return table_.number(keys().orbit) * time;
  const auto& rates = table_.value(keys().orbit).as<Value::Keyframes>();
  const double step = std::max(std::abs(rates.times.back()), 1.0) / 4096;
  const auto start = [&] { return static_cast<double>(orbit_steps_) * step; };
  const auto part = [&](double span) {
    return span * value_at(rates, start() + span / 2).number();
  };
  const double last = rates.loops ? time : std::min(time, rates.times.back() + step);
  for (; start() + step <= last; ++orbit_steps_) orbited_ += part(step);
  return orbited_ + part(time - start());
}

bool Camera::frames_the_box() const { return subject_.kind() == Kind::kNone; }

Shot Camera::watch(const Frame& frame) {
  Moment moment{table_.at(frame.time), frame.time, subject_.watch(frame), {}, orbit_by(frame.time)};
  if (aim_.kind() == Kind::kPoint) {
    moment.aim = moment.keys.point(keys().look_at, world_.dimensions);
  } else {
    moment.aim = aim_.kind() == Kind::kNone ? moment.subject.center : aim_.watch(frame).center;
  }
  Shot shot = world_.dimensions == 2 ? flat_shot(moment) : deep_shot(moment);
  shot.focal *= moment.keys.number(keys().zoom);
  return shot;
}

/// The position given by the keys or by the imported motion, if any.
std::optional<Point> Camera::place_at(const Moment& moment) {
  const Key key = follows_ ? keys().offset : keys().position;
  if (!moment.keys.is_set(key) && motion_ == nullptr) return std::nullopt;
  const Point given = moment.keys.is_set(key) ? moment.keys.point(key, world_.dimensions) : Point();
  return follows_ ? beside_subject(moment, given) : given + node_at(moment).origin;
}

/// An offset from a single agent turns with its heading.
Point Camera::beside_subject(const Moment& moment, const Point& offset) {
  if (subject_.kind() != Kind::kAgent || world_.dimensions == 2)
    return moment.subject.center + offset;
  const Point level(moment.subject.velocity.x, 0, moment.subject.velocity.z);
  if (length(level) > 1e-9) bearing_ = (1 / length(level)) * level;
  const Point up(0, 1, 0);
  return Affine{{cross(up, bearing_), up, bearing_}, moment.subject.center}(offset);
}

Affine Camera::node_at(const Moment& moment) const {
  return motion_ != nullptr ? conversion_of(moment.keys, {}) * motion_->at(moment.time) : Affine();
}

Shot Camera::flat_shot(const Moment& moment) {
  const std::optional<Point> place = place_at(moment);
  Shot shot{.eye = aim_.kind() == Kind::kNone ? place.value_or(moment.aim) : moment.aim};
  shot.eye.z = 0;
  const Quaternion roll = Quaternion::from_degrees({0, 0, moment.orbit});
  shot.right = roll.turn(shot.right);
  shot.up = roll.turn(shot.up);

  const bool is_fixed = frames_the_box() || (place && !follows_);
  const Point size = is_fixed ? world_.size : Point(2.2 * moment.subject.radius);
  const double margin = world_.boundary == Boundary::kWalls && is_fixed ? 1.04 : 1;
  shot.focal = 1 / (margin * std::max(size.y, size.x / aspect_));
  return shot;
}

/// The offset from the subject to a camera that has it all in view.
Point Camera::framing_offset(const Moment& moment, double slope) const {
  const double above = subject_.kind() == Kind::kAgent ? 14 : stance_.degrees_above;
  const double round = subject_.kind() == Kind::kAgent ? 150 : 24;
  if (!frames_the_box()) {
    const double narrowest = slope * std::min(aspect_, 1.0);
    return (moment.subject.radius * std::hypot(1.0, narrowest) / narrowest) * way_to(round, above);
  }
  // An orbiting camera keeps a constant distance, which must fit the box from every side.
  double distance = 0;
  for (int degrees = 0; degrees < (table_.is_set(keys().orbit) ? 180 : 1); degrees += 6) {
    distance = std::max(
        distance, distance_to_fit(world_.size, way_to(round + degrees, above), slope, aspect_));
  }
  return stance_.nearness * distance * way_to(round, above);
}

Shot Camera::deep_shot(const Moment& moment) {
  double angle = moment.keys.number(keys().field_of_view) * kRadiansPerDegree;
  if (motion_ != nullptr && !moment.keys.is_set(keys().field_of_view)) {
    angle = motion_->field_of_view.value_or(angle);
  }
  const double slope = std::tan(angle / 2);
  const std::optional<Point> place = place_at(moment);
  const Point eye = place ? *place : beside_subject(moment, framing_offset(moment, slope));
  Shot shot{.eye = moment.aim + turned_about_y(eye - moment.aim, moment.orbit),
            .focal = 0.5 / slope,
            .distance = length(moment.aim - eye)};
  if (motion_ == nullptr || aim_.kind() != Kind::kNone) {
    look_along(shot, moment.aim - shot.eye);
    return shot;
  }
  // A camera in glTF looks down its own -z.
  const Affine turn = Placement(node_at(moment)).rigid;
  shot.forward = turned_about_y(-1.0 * turn.axes[2], moment.orbit);
  shot.up = turned_about_y(turn.axes[1], moment.orbit);
  shot.right = cross(shot.forward, shot.up);
  return shot;
}

}  // namespace shoal::core
