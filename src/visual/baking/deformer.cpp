#include "visual/baking/deformer.hpp"

namespace shoal::visual {

std::vector<Affine> node_transforms(const std::vector<Rig::Node>& nodes, double time) {
  std::vector<std::optional<Affine>> known(nodes.size());
  const auto transform_of = [&](const auto& self, int index) -> Affine {
    if (index < 0) return {};
    const Rig::Node& node = nodes[index];
    if (!known[index]) known[index] = self(self, node.parent) * node.link.at(time);
    return *known[index];
  };
  std::vector<Affine> transforms(nodes.size());
  for (int index = 0; index < std::ssize(transforms); ++index)
    transforms[index] = transform_of(transform_of, index);
  return transforms;
}

Deformer::Deformer(const Rig::Part& part, const std::vector<Affine>& nodes, double time)
    : node_(nodes[part.node] * part.instance) {
  for (const auto& [node, inverse_bind] : part.joints)
    joints_.push_back(nodes[node] * inverse_bind);
  for (const AnimationChannel& weight : part.morph_weights)
    weights_.push_back(weight.vector_at(time).x);
}

Affine Deformer::transform_of(const Rig::Vertex& vertex) const {
  if (vertex.influences.empty()) return node_;
  double total = 0;
  for (const Rig::Influence& influence : vertex.influences) total += influence.weight;
  Affine blend{.axes = {}};
  for (const auto& [joint, weight] : vertex.influences) {
    const auto& [axes, origin] = joints_[joint];
    for (int k = 0; k < 3; ++k) blend.axes[k] = add_scaled(blend.axes[k], weight / total, axes[k]);
    blend.origin = add_scaled(blend.origin, weight / total, origin);
  }
  return blend;
}

Vec3d Deformer::morphed(const Rig::Vertex& vertex, Vec3 AnimatedMesh::Vertex::*member) const {
  Vec3d sum = to_vec3d(vertex.rest.*member);
  for (std::size_t k = 0; k < weights_.size(); ++k) {
    sum = add_scaled(sum, weights_[k], to_vec3d(vertex.morphs[k].*member));
  }
  return sum;
}

Vec3d Deformer::position_of(const Rig::Vertex& vertex) const {
  return transform_of(vertex)(morphed(vertex, &AnimatedMesh::Vertex::position));
}

AnimatedMesh::Vertex Deformer::operator()(const Rig::Vertex& vertex) const {
  // The cofactor matrix transforms normals as the inverse transpose does, and also exists for a
  // singular transform.
  const Affine transform = transform_of(vertex);
  const auto& [x, y, z] = transform.axes;
  const Vec3d normal = Affine{{cross(y, z), cross(z, x), cross(x, y)}}.transform_vector(
      morphed(vertex, &AnimatedMesh::Vertex::normal));
  const double size = transform.determinant() < 0 ? -length(normal) : length(normal);
  return {to_vec3(transform(morphed(vertex, &AnimatedMesh::Vertex::position))),
          std::isnormal(size) ? to_vec3((1 / size) * normal) : Vec3{0, 1, 0}};
}

}  // namespace shoal::visual
