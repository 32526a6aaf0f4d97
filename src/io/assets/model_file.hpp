#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/asset_loader.hpp"
#include "io/assets/images/texture_set.hpp"
#include "visual/baking/rig.hpp"

namespace shoal::io {

/// Triangles of one material. Every array of vertex data but `positions` may be empty, so that an
/// obstacle of many millions of triangles pays only for what it has.
struct MeshPrimitive {
  visual::Rig::Part part;  ///< without its vertices
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
  std::vector<visual::AnimatedMesh::VertexAttributes> attributes;
  std::vector<std::vector<visual::Rig::Influence>> influences;
  std::vector<std::vector<visual::AnimatedMesh::Vertex>> morph_targets;  ///< by target

  [[nodiscard]] visual::Rig::Vertex vertex(std::size_t index) const;
};

/// The scene in a model file, whatever its format. Agents' models, obstacles and motion are all
/// read through it. Its functions throw InputError for a damaged file.
class ModelFile {
 public:
  /// Nodes form a forest that is less than `kMaxNodeDepth` deep.
  struct Node {
    std::string name;
    int parent = -1;
    std::vector<int> children;
  };
  /// An index into `clip_names`, or none for the rest pose.
  using Clip = std::optional<std::size_t>;

  explicit ModelFile(std::string name) : name_(std::move(name)) {}
  ModelFile(const ModelFile&) = delete;
  ModelFile& operator=(const ModelFile&) = delete;
  virtual ~ModelFile() = default;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] FileWarnings& warnings() { return warnings_; }
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  /// The top nodes of the scene that the file shows by default.
  [[nodiscard]] const std::vector<int>& roots() const { return roots_; }

  /// The first node with this name. Throws InputError if there is none.
  [[nodiscard]] int node_named(const std::string& name) const;
  /// These nodes and their descendants, depth first.
  [[nodiscard]] std::vector<int> subtrees(std::span<const int> tops) const;
  /// Every node's parent and local transform.
  [[nodiscard]] std::vector<visual::Rig::Node> read_hierarchy(Clip clip) const;
  /// Counts the triangles of these nodes, and refuses them if they are too many. Call it before
  /// reading any, because a small file can instance one mesh very many times.
  std::size_t check_triangles(std::span<const int> nodes) const;

  [[nodiscard]] virtual FileSpace space() const { return {}; }
  [[nodiscard]] virtual std::vector<std::string> clip_names() const = 0;
  [[nodiscard]] virtual NodeMotion::Link read_link(int node, Clip clip) const = 0;
  /// Over all instances of the node's mesh.
  [[nodiscard]] virtual double count_triangles(int node) const = 0;
  /// The transform of each instance of the node's mesh, in the node's space.
  [[nodiscard]] virtual std::vector<Affine> read_instances(int /*node*/) const {
    return {Affine()};
  }
  /// If `textures` is null, reads only what gives the shape: no normals and no materials.
  virtual std::vector<MeshPrimitive> read_primitives(int node, Clip clip, TextureSet* textures) = 0;

 protected:
  std::vector<Node> nodes_;
  std::vector<int> roots_;

 private:
  std::string name_;
  FileWarnings warnings_;
};

}  // namespace shoal::io
