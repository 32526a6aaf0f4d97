#include "visual/baking/baking.hpp"

#include <algorithm>

#include "visual/baking/levels.hpp"
#include "core/model/assets.hpp"
#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/text.hpp"

namespace shoal::core {
namespace {

using Pose = std::vector<Figure::Vertex>;

constexpr double kPosesPerSecond = 30;
constexpr std::size_t kFewestPoses = 16;
constexpr std::size_t kMostPoses = 128;
/// Over all poses. At 8 bytes each, they fit the smallest storage buffer that Vulkan guarantees.
constexpr std::size_t kMostPosedVertices = 15'000'000;

struct Interval {
  double start = HUGE_VAL;
  double end = -HUGE_VAL;
};

/// From the first key to the last, of the channels that have more than one.
Interval interval_of(const Rig& rig) {
  Interval whole;
  const auto include = [&](const Channel& channel) {
    if (channel.times.size() < 2) return;
    whole = {std::min(whole.start, channel.times.front()),
             std::max(whole.end, channel.times.back())};
  };
  for (const auto& [parent, link] : rig.nodes) {
    for (const Channel* channel : {&link.translation, &link.rotation, &link.scale})
      include(*channel);
  }
  for (const Rig::Part& part : rig.parts) std::ranges::for_each(part.morph_weights, include);
  return whole.start <= whole.end ? whole : Interval{0, 0};
}

/// Each node's transform to the file's space.
std::vector<Affine> place_nodes(const Rig& rig, double time) {
  std::vector<std::optional<Affine>> known(rig.nodes.size());
  const auto place = [&](const auto& self, int index) -> Affine {
    if (index < 0) return {};
    const Rig::Node& node = rig.nodes[index];
    if (!known[index]) known[index] = self(self, node.parent) * node.link.at(time);
    return *known[index];
  };
  std::vector<Affine> places(rig.nodes.size());
  for (int index = 0; index < std::ssize(places); ++index) places[index] = place(place, index);
  return places;
}

/// Poses a part at one time: morph targets, and then linear blend skinning.
class Deformer {
 public:
  Deformer(const Rig::Part& part, const std::vector<Affine>& nodes, double time)
      : node_(nodes[part.node]) {
    for (const auto& [node, inverse_bind] : part.joints)
      joints_.push_back(nodes[node] * inverse_bind);
    for (const Channel& weight : part.morph_weights) weights_.push_back(weight.point_at(time).x);
  }

  [[nodiscard]] Affine transform_of(const Rig::Vertex& vertex) const {
    if (vertex.influences.empty()) return node_;
    double total = 0;
    for (const Rig::Influence& influence : vertex.influences) total += influence.weight;
    Affine blend{.axes = {}};
    for (const auto& [joint, weight] : vertex.influences) {
      const auto& [axes, origin] = joints_[joint];
      for (int k = 0; k < 3; ++k)
        blend.axes[k] = add_scaled(blend.axes[k], weight / total, axes[k]);
      blend.origin = add_scaled(blend.origin, weight / total, origin);
    }
    return blend;
  }

  Figure::Vertex operator()(const Rig::Vertex& vertex) const {
    Point position = to_point(vertex.rest.position);
    Point normal = to_point(vertex.rest.normal);
    for (std::size_t k = 0; k < weights_.size(); ++k) {
      position = add_scaled(position, weights_[k], to_point(vertex.morphs[k].position));
      normal = add_scaled(normal, weights_[k], to_point(vertex.morphs[k].normal));
    }
    // The cofactor matrix transforms normals as the inverse transpose does, and also exists for a
    // singular transform.
    const Affine transform = transform_of(vertex);
    const auto& [x, y, z] = transform.axes;
    normal = Affine{{cross(y, z), cross(z, x), cross(x, y)}}.along(normal);
    const double size = transform.determinant() < 0 ? -length(normal) : length(normal);
    return {to_vec3(transform(position)),
            std::isnormal(size) ? to_vec3((1 / size) * normal) : Vec3{0, 1, 0}};
  }

 private:
  Affine node_;
  std::vector<Affine> joints_;
  std::vector<double> weights_;
};

Pose pose_at(const Rig& rig, double time) {
  const std::vector<Affine> nodes = place_nodes(rig, time);
  Pose pose;
  for (const Rig::Part& part : rig.parts) {
    const Deformer deform(part, nodes, time);
    for (const Rig::Vertex& vertex : part.vertices) {
      require_sound_vertex(to_point(pose.emplace_back(deform(vertex)).position), rig.file);
    }
  }
  pose.shrink_to_fit();
  return pose;
}

/// Merges the parts into one mesh, with no poses yet.
Figure join_parts(const Rig& rig, double time) {
  const std::vector<Affine> nodes = place_nodes(rig, time);
  Figure figure;
  std::vector<std::uint32_t>& triangles = figure.levels[0];
  double gloss = 0;
  for (const Rig::Part& part : rig.parts) {
    const Deformer deform(part, nodes, time);
    for (std::size_t k = 0; k < part.triangles.size(); k += 3) {
      const bool is_mirrored =
          deform.transform_of(part.vertices[part.triangles[k]]).determinant() < 0;
      for (const int corner : {0, is_mirrored ? 2 : 1, is_mirrored ? 1 : 2}) {
        triangles.push_back(figure.paints.size() + part.triangles[k + corner]);
      }
    }
    for (const Rig::Vertex& vertex : part.vertices) figure.paints.push_back(vertex.paint);
    gloss += part.gloss * part.triangles.size();
  }
  if (triangles.empty()) {
    refuse(rig.file, "has no triangles; it may be cut short, or hold only points or lines");
  }
  figure.gloss = gloss / triangles.size();
  return figure;
}

/// The median displacement, so that a limb that does not return to its start is not mistaken for
/// root motion.
Point drift_between(const Pose& first, const Pose& last) {
  Point drift;
  std::vector<double> moves(first.size());
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t i = 0; i < moves.size(); ++i) {
      moves[i] = (to_point(last[i].position) - to_point(first[i].position))[axis];
    }
    const auto middle = moves.begin() + std::ssize(moves) / 2;
    std::ranges::nth_element(moves, middle);
    drift[axis] = *middle;
  }
  return drift;
}

}  // namespace

Baked bake(const Rig& rig, bool may_wiggle) {
  const auto [start, end] = interval_of(rig);
  Baked baked{join_parts(rig, start), end - start};

  const std::size_t vertices = baked.figure.paints.size();
  const std::size_t fewest = baked.seconds > 0 || may_wiggle ? kFewestPoses : 1;
  const std::size_t most =
      std::min(kMostPoses, kMostPosedVertices / (vertices + kMostCoarseVertices));
  if (most < fewest) {
    refuse(rig.file, "has {} vertices, and an animated mesh is limited to {}; simplify the model",
           format_count(vertices), format_count(kMostPosedVertices / fewest - kMostCoarseVertices));
  }
  const std::size_t count =
      baked.seconds > 0
          ? std::clamp<std::size_t>(std::llround(kPosesPerSecond * baked.seconds), fewest, most)
          : 1;
  require_memory(2.0 * std::max(count, fewest) * vertices * sizeof(Figure::Vertex), rig.file,
                 "its poses", "simplify the model");

  for (std::size_t k = 0; k < count; ++k) {
    baked.figure.poses.push_back(pose_at(rig, start + baked.seconds * k / count));
  }
  baked.drift = drift_between(baked.figure.poses.front(), pose_at(rig, end));
  return baked;
}

}  // namespace shoal::core
