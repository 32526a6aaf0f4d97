#include "visual/camera_motion.hpp"

namespace shoal::visual {
namespace {

/// Whether so large a change from one frame to the next is a jump, and no move.
bool is_cut(const CameraPose& from, const CameraPose& to) {
  return length(to.eye - from.eye) > 0.5 * to.distance / to.focal ||
         dot(from.forward, to.forward) < 0.9 || std::abs(std::log(to.focal / from.focal)) > 0.3;
}

}  // namespace

void CameraMotion::update(const CameraPose& pose, double time, const CameraRate& rate) {
  if (time != now_.time) earlier_ = now_;
  const bool has_moved_at_once = time == now_.time && length(pose.eye - now_.pose.eye) > 0;
  now_ = {pose, time};
  if (!rate.is_exact && earlier_.time < time && !has_moved_at_once &&
      !is_cut(earlier_.pose, pose) && length(pose.eye - earlier_.pose.eye) < rate.longest_move)
    return;
  // A rate that is taken across a cut is no move either.
  constexpr double kSeconds = 0.01;
  const CameraPose earlier = interpolate(pose, rate.later, -kSeconds);
  earlier_ = {is_cut(earlier, pose) ? pose : earlier, time - kSeconds};
}

CameraPose CameraMotion::pose_before(double seconds) const {
  return interpolate(now_.pose, earlier_.pose, seconds / (now_.time - earlier_.time));
}

}  // namespace shoal::visual
