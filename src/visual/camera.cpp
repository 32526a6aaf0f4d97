#include "visual/camera.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/parameters/keyframes.hpp"
#include "core/model/compile/obstacle_config.hpp"

namespace shoal::visual {
namespace {

using Kind = CameraSubject::Kind;

const CameraKeys& camera_keys() { return keys_of<CameraKeys>(); }

constexpr double kRadiansPerDegree = std::numbers::pi / 180;

Vec3d rotated_about_y(const Vec3d& point, double degrees) {
  return Quaternion::from_degrees({0, degrees, 0}).rotate(point);
}

/// The direction to a camera, with the azimuth measured from +z towards +x.
Vec3d direction_from_angles(double azimuth_degrees, double elevation_degrees) {
  return Quaternion::from_degrees({-elevation_degrees, azimuth_degrees, 0}).rotate({0, 0, 1});
}

/// The distance along `direction` from a box's center at which all its corners are in view.
double distance_to_fit(const Vec3d& size, const Vec3d& direction, double tan_half_fov,
                       double aspect) {
  CameraPose pose;
  look_along(pose, -1.0 * direction);
  double distance = 0;
  for (unsigned k = 0; k < 8; ++k) {
    const Vec3d corner = Aabb{-0.5 * size, 0.5 * size}.corner(k);
    const double lateral =
        std::max(std::abs(dot(corner, pose.right)) / aspect, std::abs(dot(corner, pose.up)));
    distance = std::max(distance, lateral / tan_half_fov + dot(corner, direction));
  }
  return distance;
}

/// An open world's box does not bound the agents, so by default the camera follows them.
CameraSubject subject_for(const Scene& scene, const Model& model) {
  CameraSubject followed = resolve_subject(scene, model, camera_keys().follow);
  if (followed.kind == Kind::kNone && model.world.boundary == Boundary::kOpen) {
    followed.kind = Kind::kSpecies;
  }
  return followed;
}

/// Birds are best seen against the sky, obstacles from slightly above, and water from within it.
Camera::FramingPreset default_framing(const Scene& scene, const LookConfig& look) {
  if (look.style == Style::kDark) return {17, 1};
  if (look.style == Style::kUnderwater) return {5, 0.62};
  if (!scene.obstacles().empty()) return {11, 0.9};
  return {look.floor ? 0.0 : -10.0, 0.75};
}

/// A camera that follows a subject ignores a fixed `look_at` point.
CameraSubject aim_for(const Scene& scene, const Model& model, bool follows) {
  const CameraSubject aim = resolve_subject(scene, model, camera_keys().look_at);
  return follows && aim.kind == Kind::kPoint ? CameraSubject() : aim;
}

}  // namespace

CameraPose interpolate(const CameraPose& from, const CameraPose& to, double fraction) {
  CameraPose pose = from;
  for (const auto member :
       {&CameraPose::eye, &CameraPose::right, &CameraPose::up, &CameraPose::forward})
    pose.*member = from.*member + fraction * (to.*member - from.*member);
  pose.focal += fraction * (to.focal - from.focal);
  return pose;
}

void look_along(CameraPose& pose, const Vec3d& direction) {
  scalar::Algebra algebra;
  if (algebra.is_zero(direction)) return;
  pose.forward = algebra.unit(direction);
  pose.right = algebra.side_axis(-1.0 * pose.forward, {0, 1, 0});
  pose.up = cross(pose.right, pose.forward);
}

/// The thin lens, on a sensor that is 24 mm high.
std::pair<double, double> Lens::defocus(const CameraPose& pose) const {
  const double sharp =
      focus_point ? dot(*focus_point - pose.eye, pose.forward) : focus.value_or(pose.distance);
  if (f_number == 0 || !(sharp > 0)) return {0, 0};
  const double pupil = 0.024 * pose.focal / f_number;
  return {0.5 * pupil * pose.focal, 1 / sharp};
}

Camera::Camera(const Scene& scene, const Model& model, const RenderAssets& assets, double aspect)
    : table_(scene.camera()),
      world_(model.world),
      framing_(default_framing(scene, assets.look)),
      aspect_(aspect),
      follows_(resolve_subject(scene, model, camera_keys().follow).kind != Kind::kNone),
      motion_(follows_ ? nullptr : assets.camera_motion.get()),
      subject_(subject_for(scene, model), model, assets, table_.number(camera_keys().smoothing)),
      aim_(aim_for(scene, model, follows_), model, assets, table_.number(camera_keys().smoothing)),
      focus_(resolve_subject(scene, model, camera_keys().focus), model, assets, 0),
      lens_defaults_(assets.look.lens),
      frame_seconds_(model.timing.speed / model.timing.fps) {}

void Camera::save(BinaryWriter& out) const {
  subject_.save(out);
  aim_.save(out);
  out(bearing_);
}

void Camera::restore(BinaryReader& in) {
  subject_.restore(in);
  aim_.restore(in);
  in(bearing_);
}

std::vector<std::uint32_t> Camera::tracked_ids() const {
  std::vector<std::uint32_t> ids;
  for (const SubjectTracker* tracker : {&subject_, &aim_, &focus_}) {
    if (tracker->kind() == CameraSubject::Kind::kAgent) ids.push_back(tracker->subject().index);
  }
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

/// A keyframed rate is integrated in fixed steps, so the angle is independent of the frame rate.
double Camera::orbit_angle(double time) {
  if (!table_.is_keyframed(camera_keys().orbit)) return table_.number(camera_keys().orbit) * time;
  const auto& rates = table_.value(camera_keys().orbit).as<Value::Keyframes>();
  const double step = std::max(std::abs(rates.times.back()), 1.0) / 4096;
  const auto start = [&] { return static_cast<double>(orbit_steps_) * step; };
  const auto integrate = [&](double span) {
    return span * value_at(rates, start() + span / 2).number();
  };
  const double last = rates.loops ? time : std::min(time, rates.times.back() + step);
  for (; start() + step <= last; ++orbit_steps_) orbit_degrees_ += integrate(step);
  return orbit_degrees_ + integrate(time - start());
}

void Camera::update_lens(const Table& keys, const Frame& frame) {
  lens_ = {.shutter = keys.number_or(camera_keys().shutter, lens_defaults_.shutter) / 360 *
                      frame_seconds_};
  if (world_.dimensions == 2) return;
  lens_.f_number = keys.number_or(camera_keys().aperture, lens_defaults_.aperture);
  if (focus_.kind() == Kind::kPoint) {
    lens_.focus = keys.number(camera_keys().focus);
  } else if (focus_.kind() != Kind::kNone) {
    lens_.focus_point = focus_.update(frame).center;
  } else if (keys.is_set(camera_keys().focus)) {
    lens_.focus = 0;
  }
}

bool Camera::frames_the_box() const { return subject_.kind() == Kind::kNone; }

CameraPose Camera::update(const Frame& frame) {
  const SubjectBounds subject = subject_.update(frame);
  const bool tracks_aim = aim_.kind() != Kind::kPoint && aim_.kind() != Kind::kNone;
  const SubjectBounds aim = tracks_aim ? aim_.update(frame) : subject;
  const double orbit = orbit_angle(frame.time);
  const auto pose_after = [&](double seconds) {
    FrameInputs inputs{table_.at(frame.time + seconds), frame.time + seconds, subject,
                       aim.center + seconds * aim.velocity, orbit};
    inputs.subject.center = subject.center + seconds * subject.velocity;
    inputs.orbit += seconds * inputs.keys.number(camera_keys().orbit);
    if (aim_.kind() == Kind::kPoint)
      inputs.aim = world_.position(inputs.keys, camera_keys().look_at);
    CameraPose pose = world_.dimensions == 2 ? pose_2d(inputs) : pose_3d(inputs);
    pose.focal *= inputs.keys.number(camera_keys().zoom);
    return pose;
  };
  const CameraPose pose = pose_after(0);
  const double instant = 0.01 * frame_seconds_;
  const bool is_fixed =
      !follows_ && aim_.kind() == Kind::kPoint && table_.is_set(camera_keys().position);
  rate_ = {interpolate(pose, pose_after(instant), 1 / instant),
           is_fixed || (frames_the_box() && !tracks_aim)};
  if (world_.boundary == Boundary::kWrap) {
    rate_.longest_move = 0.5 * std::min({world_.size.x, world_.size.y,
                                         world_.dimensions == 3 ? world_.size.z : HUGE_VAL});
  }
  update_lens(table_.at(frame.time), frame);
  return pose;
}

/// The position given by the keys or by the imported motion, if any.
std::optional<Vec3d> Camera::explicit_position(const FrameInputs& inputs) {
  const Key key = follows_ ? camera_keys().offset : camera_keys().position;
  if (!inputs.keys.is_set(key) && motion_ == nullptr) return std::nullopt;
  const Vec3d given = inputs.keys.is_set(key) ? inputs.keys.point(key, world_.dimensions) : Vec3d();
  return follows_ ? offset_from_subject(inputs, given)
                  : given + node_transform(inputs).origin - world_.origin;
}

/// An offset from a single agent turns with its heading or, if it walks, with its body.
Vec3d Camera::offset_from_subject(const FrameInputs& inputs, const Vec3d& offset) {
  if (subject_.kind() != Kind::kAgent || world_.dimensions == 2)
    return inputs.subject.center + offset;
  if (const auto& turn = subject_.walker_orientation())
    return inputs.subject.center + turn->rotate(offset);
  const Vec3d horizontal(inputs.subject.velocity.x, 0, inputs.subject.velocity.z);
  if (length(horizontal) > 1e-9) bearing_ = (1 / length(horizontal)) * horizontal;
  const Vec3d up(0, 1, 0);
  return Affine{{cross(up, bearing_), up, bearing_}, inputs.subject.center}(offset);
}

Affine Camera::node_transform(const FrameInputs& inputs) const {
  return motion_ != nullptr ? import_transform(inputs.keys, {}) * motion_->at(inputs.time)
                            : Affine();
}

CameraPose Camera::pose_2d(const FrameInputs& inputs) {
  const std::optional<Vec3d> position = explicit_position(inputs);
  CameraPose pose{.eye = aim_.kind() == Kind::kNone ? position.value_or(inputs.aim) : inputs.aim};
  pose.eye.z = 0;
  const Quaternion roll = Quaternion::from_degrees({0, 0, inputs.orbit});
  pose.right = roll.rotate(pose.right);
  pose.up = roll.rotate(pose.up);

  const bool is_fixed = frames_the_box() || (position && !follows_);
  const Vec3d size = is_fixed ? world_.size : Vec3d(2.2 * inputs.subject.radius);
  const double margin = world_.boundary == Boundary::kWalls && is_fixed ? 1.04 : 1;
  pose.focal = 1 / (margin * std::max(size.y, size.x / aspect_));
  return pose;
}

/// The offset from the subject to a camera that has it all in view.
Vec3d Camera::framing_offset(const FrameInputs& inputs, double tan_half_fov) const {
  const double over_agent = subject_.walker_orientation() ? 40 : 14;
  const double elevation =
      subject_.kind() == Kind::kAgent ? over_agent : framing_.elevation_degrees;
  const double azimuth = subject_.kind() == Kind::kAgent ? 150 : 24;
  if (!frames_the_box()) {
    const double narrowest = tan_half_fov * std::min(aspect_, 1.0);
    return (inputs.subject.radius * std::hypot(1.0, narrowest) / narrowest) *
           direction_from_angles(azimuth, elevation);
  }
  // An orbiting camera keeps a constant distance, which must fit the box from every side.
  double distance = 0;
  for (int degrees = 0; degrees < (table_.is_set(camera_keys().orbit) ? 180 : 1); degrees += 6) {
    distance = std::max(
        distance, distance_to_fit(world_.size, direction_from_angles(azimuth + degrees, elevation),
                                  tan_half_fov, aspect_));
  }
  return framing_.distance_scale * distance * direction_from_angles(azimuth, elevation);
}

CameraPose Camera::pose_3d(const FrameInputs& inputs) {
  double angle = inputs.keys.number(camera_keys().field_of_view) * kRadiansPerDegree;
  if (motion_ != nullptr && !inputs.keys.is_set(camera_keys().field_of_view)) {
    angle = motion_->field_of_view.value_or(angle);
  }
  const double tan_half_fov = std::tan(angle / 2);
  const std::optional<Vec3d> position = explicit_position(inputs);
  const Vec3d eye =
      position ? *position : offset_from_subject(inputs, framing_offset(inputs, tan_half_fov));
  CameraPose pose{.eye = inputs.aim + rotated_about_y(eye - inputs.aim, inputs.orbit),
                  .focal = 0.5 / tan_half_fov,
                  .distance = length(inputs.aim - eye)};
  if (motion_ == nullptr || aim_.kind() != Kind::kNone) {
    look_along(pose, inputs.aim - pose.eye);
    return pose;
  }
  // A camera in glTF looks down its own -z.
  const Affine rotation = DecomposedTransform(node_transform(inputs)).rigid;
  pose.forward = rotated_about_y(-1.0 * rotation.axes[2], inputs.orbit);
  pose.up = rotated_about_y(rotation.axes[1], inputs.orbit);
  pose.right = cross(pose.forward, pose.up);
  return pose;
}

}  // namespace shoal::visual
