#pragma once

#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <filesystem>
#include <string>
#include <vector>

#include "core/geometry/transform.hpp"
#include "io/assets/model_formats.hpp"

namespace shoal::io {

/// An OBJ, PLY, STL or FBX file, imported and triangulated by Assimp. Vertices are finite, and all
/// face and node indices are in range.
class AssimpFile {
 public:
  struct Node {
    const aiNode* source;
    int parent;    ///< -1 for the root
    Affine local;  ///< node to parent space
  };

  /// `warnings` must outlive it.
  AssimpFile(const std::filesystem::path& file, Materials materials, FileWarnings& warnings);

  [[nodiscard]] const aiScene& scene() const { return *scene_; }
  [[nodiscard]] const std::string& extension() const { return extension_; }
  /// Root first; parents precede their children.
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  [[nodiscard]] FileSpace space() const;

  void require(bool ok, std::string_view reason) const;
  [[noreturn]] void reject(std::string_view reason) const;

 private:
  void validate_mesh(const aiMesh& mesh) const;
  void collect_nodes(const aiNode& node, int parent, int depth);

  std::string name_;
  std::string extension_;  ///< in lower case
  Assimp::Importer importer_;
  const aiScene* scene_ = nullptr;
  std::vector<Node> nodes_;
};

Affine to_affine(const aiMatrix4x4& m);

}  // namespace shoal::io
