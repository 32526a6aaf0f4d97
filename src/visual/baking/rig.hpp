#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/compile/compile_species.hpp"
#include "core/model/node_motion.hpp"
#include "visual/mesh/animated_mesh.hpp"

namespace shoal::visual {

/// A skinned or morphed mesh with one animation clip, in its file's space but independent of the
/// file's format.
struct Rig {
  struct Node {
    int parent = -1;
    NodeMotion::Link link;
  };

  struct Joint {
    int node = 0;
    Affine inverse_bind;  ///< from the part's space to the node's
  };

  struct Influence {
    std::uint32_t joint = 0;
    float weight = 0;  ///< positive; a vertex's weights need not sum to 1
  };

  struct Vertex {
    AnimatedMesh::Vertex rest;  ///< the normal is zero if the file has none
    AnimatedMesh::VertexAttributes attributes;
    std::vector<Influence> influences;         ///< with none, it follows the part's node
    std::vector<AnimatedMesh::Vertex> morphs;  ///< what each target adds to `rest`
  };

  /// Triangles of one material.
  struct Part {
    int node = 0;
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> triangles;
    std::vector<Joint> joints;
    std::vector<AnimationChannel> morph_weights;
    double gloss = AnimatedMesh().gloss;
    Affine instance;  ///< from the part's space to its node's
  };

  /// Adds a copy of a part for each instance, computing its normals if it has none and welding its
  /// vertices. Throws InputError if memory would run out.
  void add(Part part, std::span<const Affine> instances);
  /// Checks the free memory. Call before allocating vertices, as a small file can declare very
  /// many.
  void check_memory(std::size_t vertices, std::size_t morphs) const;

  std::string file;
  Vec3d up{0, 1, 0};
  std::optional<std::string> clip;
  std::vector<Node> nodes;
  std::vector<Part> parts;
  /// If set, poses are relative to this node, but for its scale.
  std::optional<int> origin_node;
};

/// The index of the requested clip or, by default, of the one whose name suits the kind best. Only
/// `kFlyClip` takes one of any name. Unnamed clips are named by their index.
std::optional<std::size_t> choose_clip(std::vector<std::string>& names,
                                       const AnimatedMeshSource& source, ClipKind kind = kFlyClip);

}  // namespace shoal::visual
