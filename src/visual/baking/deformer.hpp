#pragma once

#include <vector>

#include "visual/baking/rig.hpp"

namespace shoal::visual {

/// Each node's transform to the file's space.
std::vector<Affine> node_transforms(const std::vector<Rig::Node>& nodes, double time);

/// Poses a part at one time: morph targets, and then linear blend skinning.
class Deformer {
 public:
  /// `nodes` are the transforms of all nodes at that time.
  Deformer(const Rig::Part& part, const std::vector<Affine>& nodes, double time);

  [[nodiscard]] Vec3d position_of(const Rig::Vertex& vertex) const;
  AnimatedMesh::Vertex operator()(const Rig::Vertex& vertex) const;
  /// Whether the triangles at this vertex change their winding.
  [[nodiscard]] bool mirrors(const Rig::Vertex& vertex) const {
    return transform_of(vertex).determinant() < 0;
  }

 private:
  [[nodiscard]] Affine transform_of(const Rig::Vertex& vertex) const;
  [[nodiscard]] Vec3d morphed(const Rig::Vertex& vertex, Vec3 AnimatedMesh::Vertex::*member) const;

  Affine node_;
  std::vector<Affine> joints_;
  std::vector<double> weights_;
};

}  // namespace shoal::visual
