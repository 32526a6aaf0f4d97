#pragma once

#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <filesystem>
#include <string>
#include <vector>

#include "io/assets/mesh_file.hpp"
#include "core/geometry/transform.hpp"

namespace shoal::core {

/// A model file that Assimp has read and cut into triangles. Its vertices are finite, and its faces
/// and nodes refer only to what is there.
class AssimpFile {
 public:
  struct Node {
    const aiNode* source;
    int parent;    ///< -1 for the root
    Affine local;  ///< to its parent's space
    Affine whole;  ///< to the file's
  };

  /// Whether to open the ".mtl" files of an OBJ.
  enum class Materials { kSkip, kRead };

  AssimpFile(const std::filesystem::path& file, Materials materials);

  [[nodiscard]] const aiScene& scene() const { return *scene_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& extension() const { return extension_; }
  /// From the root on, each after its parent.
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  [[nodiscard]] FileSpace space() const;

  void require(bool sound, std::string_view reason) const;
  [[noreturn]] void reject(std::string_view reason) const;

 private:
  void check(const aiMesh& mesh) const;
  void list(const aiNode& node, int parent, int depth);

  std::string name_;
  std::string extension_;  ///< in lower case
  Assimp::Importer importer_;
  const aiScene* scene_ = nullptr;
  std::vector<Node> nodes_;
};

Affine to_affine(const aiMatrix4x4& m);

/// Finds a file that a model names. The name may be a path on its maker's machine, so the model's
/// own folder is tried too. If the file is nowhere, this is where it should be.
std::filesystem::path find_beside(const std::filesystem::path& model, std::string name);

}  // namespace shoal::core
