#include "visual/camera_motion.hpp"

namespace shoal::visual {
namespace {

/// Whether so large a change from one frame to the next is a jump, and no move.
bool is_cut(const CameraPose& from, const CameraPose& to) {
  return length(to.eye - from.eye) > 0.5 * to.distance / to.focal ||
         dot(from.forward, to.forward) < 0.9 || std::abs(std::log(to.focal / from.focal)) > 0.3;
}

}  // namespace

void CameraMotion::update(const CameraPose& pose, double time, const Vec3d& velocity) {
  if (time != now_.time) earlier_ = now_;
  const bool has_moved_at_once = time == now_.time && length(pose.eye - now_.pose.eye) > 0;
  now_ = {pose, time};
  if (earlier_.time < time && !has_moved_at_once && !is_cut(earlier_.pose, pose)) return;
  earlier_ = {pose, time - 1};
  earlier_.pose.eye = pose.eye - velocity;
}

CameraPose CameraMotion::pose_before(double seconds) const {
  const double fraction = seconds / (now_.time - earlier_.time);
  CameraPose pose = now_.pose;
  for (const auto member :
       {&CameraPose::eye, &CameraPose::right, &CameraPose::up, &CameraPose::forward})
    pose.*member = pose.*member + fraction * (earlier_.pose.*member - pose.*member);
  pose.focal += fraction * (earlier_.pose.focal - pose.focal);
  return pose;
}

}  // namespace shoal::visual
