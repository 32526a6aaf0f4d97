#include "io/gltf/glb_animation.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/geometry/collision_types.hpp"

namespace shoal::io::glb {
namespace {

NodePose hidden(NodePose pose) {
  pose.scale = {};
  return pose;
}

}  // namespace

NodePose decompose(const Affine& transform, ShapeWeights weights) {
  const DecomposedTransform placement(transform);
  const auto& [x, y, z] = placement.rigid.axes;
  const double mirror = placement.rigid.determinant() < 0 ? -1 : 1;
  const Quaternion rotation = Quaternion::from_axes(mirror * x, y, z);
  const Vec3 axis = to_vec3(rotation.axis);
  return {to_vec3(transform.origin),
          {axis.x, axis.y, axis.z, static_cast<float>(rotation.w)},
          to_vec3({mirror * placement.scale.x, placement.scale.y, placement.scale.z}),
          {},
          weights};
}

NodeAnimation::NodeAnimation(Document& document, Morphs morphs, const World* world,
                             std::size_t attributes)
    : document_(document), morphs_(morphs), world_(world) {
  while (attributes_.size() < attributes) attributes_.push_back(&document.new_stream());
}

void NodeAnimation::add(double time, const std::optional<NodePose>& pose) {
  if (last_frame_time_) {
    const double middle = (*last_frame_time_ + time) / 2;
    if (pose && !was_present_) add_key(middle, hidden(*pose));
    if (!pose && was_present_) add_key(middle, hidden(last_));
    if (pose && was_present_ && world_ != nullptr) add_wrap(*last_frame_time_, time, *pose);
  }
  if (pose) add_key(time, *pose);
  last_frame_time_ = time;
  was_present_ = pose.has_value();
}

void NodeAnimation::add_wrap(double from, double to, const NodePose& next) {
  const Vec3d offset = Vec3d(next.position) - Vec3d(last_.position);
  const Vec3d shortest = world_->minimum_image(offset);
  if (length(shortest - offset) < world_->shortest_side() / 2) return;
  // The jump is between adjacent floats, so no sample can fall in the middle of it. At this
  // fraction of the interval, a half-open shutter is closed at both the frame rate and twice that.
  constexpr double kJumpFraction = 0.309;
  NodePose leaving = last_;
  leaving.position = to_vec3(Vec3d(last_.position) + kJumpFraction * shortest);
  NodePose arriving = leaving;
  arriving.position = to_vec3(Vec3d(next.position) - (1 - kJumpFraction) * shortest);
  for (const NodePose& pose : {leaving, arriving})
    add_key(from + kJumpFraction * (to - from), pose);
}

void NodeAnimation::add_key(double time, NodePose pose) {
  last_key_ = std::max(static_cast<float>(time), std::nextafter(last_key_, HUGE_VALF));
  if (times_.size() == 0) {
    first_ = last_ = pose;
    first_key_ = last_key_;
  }
  Quat& q = pose.orientation;
  if (dot(Vec3d(q), Vec3d(last_.orientation)) + q.w * last_.orientation.w < 0) {
    q = {-q.x, -q.y, -q.z, -q.w};
  }
  rotation_varies_ = rotation_varies_ || q != first_.orientation;
  scale_varies_ = scale_varies_ || pose.scale != first_.scale;
  last_ = pose;

  times_.write(bytes_of(last_key_));
  positions_.write(bytes_of(pose.position));
  orientations_.write(bytes_of(q));
  scales_.write(bytes_of(pose.scale));
  for (std::size_t k = 0; k < attributes_.size(); ++k)
    attributes_[k]->write(bytes_of(pose.attributes[k]));
  if (morphs_.poses > 1) weights_.write(bytes_of(pose.pose_weights).substr(1));
  if (morphs_.has_shape) weights_.write(bytes_of(pose.weights));
}

std::string NodeAnimation::add_attributes(std::span<const Attribute> names) {
  std::string members;
  for (std::size_t k = 0; k < attributes_.size(); ++k) {
    members += fmt::format(R"({}"{}":{})", k > 0 ? "," : "", names[k].name,
                           document_.add_accessor(*attributes_[k], kFloat));
  }
  return members.empty() ? "" : fmt::format(R"(,"attributes":{{{}}})", members);
}

void NodeAnimation::finish(std::string_view members) {
  const auto& [p, q, s, pose_weights, weights, attributes] = first_;
  const std::string rest_weights =
      morphs_.has_shape ? fmt::format(R"(,"weights":[{},{}])", weights[0], weights[1]) : "";
  const std::size_t node = document_.add(
      "nodes",
      fmt::format(
          R"({{{},"translation":[{},{},{}],"rotation":[{},{},{},{}],"scale":[{},{},{}]{}}})",
          members, p.x, p.y, p.z, q.x, q.y, q.z, q.w, s.x, s.y, s.z, rest_weights));
  const std::size_t times = document_.add_accessor(
      times_, kFloat,
      fmt::format(R"(,"min":[{}],"max":[{}])", double{first_key_}, double{last_key_}));
  const auto add_channel = [&](std::string_view path, const platform::SpillFile::Stream& keys,
                               const AccessorType& accessor_type) {
    const std::size_t sampler =
        document_.add("samplers", fmt::format(R"({{"input":{},"output":{}}})", times,
                                              document_.add_accessor(keys, accessor_type)));
    document_.add("channels", fmt::format(R"({{"sampler":{},"target":{{"node":{},"path":"{}"}}}})",
                                          sampler, node, path));
  };
  add_channel("translation", positions_, kFloat3);
  if (rotation_varies_) add_channel("rotation", orientations_, kFloat4);
  if (scale_varies_) add_channel("scale", scales_, kFloat3);
  if (morphs_.poses > 1) add_channel("weights", weights_, kUnorm8);
  if (morphs_.has_shape) add_channel("weights", weights_, kFloat);
}

}  // namespace shoal::io::glb
