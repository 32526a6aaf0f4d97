#include "io/gltf/glb_motion.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/geometry/layout.hpp"

namespace shoal::core::glb {
namespace {

Stance hidden(Stance stance) {
  stance.scale = {};
  return stance;
}

}  // namespace

Stance stance_of(const Affine& transform) {
  const Placement placement(transform);
  const auto& [x, y, z] = placement.rigid.axes;
  const double mirror = placement.rigid.determinant() < 0 ? -1 : 1;
  const Quaternion turn = Quaternion::from_axes(mirror * x, y, z);
  const Vec3 axis = to_vec3(turn.axis);
  return {to_vec3(transform.origin),
          {axis.x, axis.y, axis.z, static_cast<float>(turn.w)},
          to_vec3({mirror * placement.scale.x, placement.scale.y, placement.scale.z})};
}

Motion::Motion(Document& document, std::size_t poses, const World* world)
    : document_(document), poses_(poses), world_(world) {}

void Motion::add(double time, const std::optional<Stance>& stance) {
  if (last_frame_) {
    const double middle = (*last_frame_ + time) / 2;
    if (stance && !was_present_) add_key(middle, hidden(*stance));
    if (!stance && was_present_) add_key(middle, hidden(last_));
    if (stance && was_present_ && world_ != nullptr) add_wrap(*last_frame_, time, *stance);
  }
  if (stance) add_key(time, *stance);
  last_frame_ = time;
  was_present_ = stance.has_value();
}

void Motion::add_wrap(double from, double to, const Stance& next) {
  const Point offset = Point(next.position) - Point(last_.position);
  const Point way = world_->nearest_image(offset);
  if (length(way - offset) < world_->shortest_side() / 2) return;
  constexpr double kShare = 0.48;  // of the interval, on each side of the jump
  Stance leaving = last_;
  leaving.position = to_vec3(Point(last_.position) + kShare * way);
  Stance arriving = next;
  arriving.position = to_vec3(Point(next.position) - kShare * way);
  add_key(from + kShare * (to - from), leaving);
  add_key(to - kShare * (to - from), arriving);
}

void Motion::add_key(double time, Stance stance) {
  last_key_ = std::max(static_cast<float>(time), std::nextafter(last_key_, HUGE_VALF));
  if (times_.size() == 0) {
    first_ = last_ = stance;
    first_key_ = last_key_;
  }
  Quat& q = stance.orientation;
  if (dot(Point(q), Point(last_.orientation)) + q.w * last_.orientation.w < 0) {
    q = {-q.x, -q.y, -q.z, -q.w};
  }
  turns_ = turns_ || q != first_.orientation;
  grows_ = grows_ || stance.scale != first_.scale;
  last_ = stance;

  times_.write(bytes_of(last_key_));
  positions_.write(bytes_of(stance.position));
  orientations_.write(bytes_of(q));
  scales_.write(bytes_of(stance.scale));
  if (poses_ > 1) add_weights(stance.phase);
}

void Motion::add_weights(float phase) {
  const float poses_done = phase * static_cast<float>(poses_);
  const auto before = static_cast<std::size_t>(poses_done);
  const auto share = std::lrint(255 * (poses_done - static_cast<float>(before)));
  std::string weights(poses_, '\0');
  weights[before % poses_] = static_cast<char>(255 - share);
  weights[(before + 1) % poses_] = static_cast<char>(share);
  weights_.write(std::string_view(weights).substr(1));
}

void Motion::finish(std::string_view members) {
  const auto& [p, q, s, phase] = first_;
  const std::size_t node = document_.add(
      "nodes",
      fmt::format(R"({{{},"translation":[{},{},{}],"rotation":[{},{},{},{}],"scale":[{},{},{}]}})",
                  members, p.x, p.y, p.z, q.x, q.y, q.z, q.w, s.x, s.y, s.z));
  const std::size_t times = document_.add_accessor(
      times_, kFloat,
      fmt::format(R"(,"min":[{}],"max":[{}])", double{first_key_}, double{last_key_}));
  const auto add_channel = [&](std::string_view path, const Spool::Stream& keys,
                               const Layout& layout) {
    const std::size_t sampler = document_.add(
        "samplers",
        fmt::format(R"({{"input":{},"output":{}}})", times, document_.add_accessor(keys, layout)));
    document_.add("channels", fmt::format(R"({{"sampler":{},"target":{{"node":{},"path":"{}"}}}})",
                                          sampler, node, path));
  };
  add_channel("translation", positions_, kFloat3);
  if (turns_) add_channel("rotation", orientations_, kFloat4);
  if (grows_) add_channel("scale", scales_, kFloat3);
  if (poses_ > 1) add_channel("weights", weights_, kFraction);
}

}  // namespace shoal::core::glb
