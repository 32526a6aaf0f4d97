#include "io/assets/mesh_file.hpp"

#include <span>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "io/assets/assimp/assimp_file.hpp"

namespace shoal::io {
namespace {

const AssimpFile::Node* find_node(const AssimpFile& file, const std::string& name) {
  for (const AssimpFile::Node& node : file.nodes()) {
    if (node.source->mName.C_Str() == name) return &node;
  }
  return nullptr;
}

[[noreturn]] void refuse_unknown_node(const AssimpFile& file, const std::string& name) {
  std::vector<std::string> names;
  for (const AssimpFile::Node& node : file.nodes()) names.emplace_back(node.source->mName.C_Str());
  if (names[0].starts_with("$$$")) names.erase(names.begin());  // Assimp's own root
  refuse(file.name(), "has no node named {}; {}", quote(name), suggest(name, names));
}

std::size_t count_faces(const AssimpFile& file, const aiNode& node) {
  std::size_t faces = 0;
  for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
    faces += file.scene().mMeshes[index]->mNumFaces;
  }
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
    faces += count_faces(file, *child);
  }
  return faces;
}

void add_triangles(const AssimpFile& file, const aiNode& node, const Affine& transform,
                   TriangleSoup& soup) {
  const bool is_mirrored = transform.determinant() < 0;
  for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
    const aiMesh& mesh = *file.scene().mMeshes[index];
    if (!mesh.HasFaces()) continue;
    const auto first = static_cast<std::uint32_t>(soup.vertices.size());
    for (const aiVector3D& vertex : std::span(mesh.mVertices, mesh.mNumVertices)) {
      require_valid_vertex(transform(Vec3d(vertex)), file.name());
      soup.vertices.push_back(to_vec3(transform(Vec3d(vertex))));
    }
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      if (face.mNumIndices != 3) continue;
      const auto corner = [&](int k) { return first + face.mIndices[k]; };
      soup.faces.push_back({corner(0), corner(is_mirrored ? 2 : 1), corner(is_mirrored ? 1 : 2)});
    }
  }
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
    add_triangles(file, *child, transform * to_affine(child->mTransformation), soup);
  }
}

/// Checks the face count first, because a small file can instance one mesh very many times.
void add_subtree(const AssimpFile& file, const aiNode& node, const Affine& transform,
                 TriangleSoup& soup) {
  require_memory_for_mesh(soup.faces.size() + count_faces(file, node), file.name());
  add_triangles(file, node, transform, soup);
}

}  // namespace

MeshFile read_mesh_file(const MeshSource& source) {
  const AssimpFile file(source.file, AssimpFile::Materials::kSkip);
  MeshFile mesh{.space = file.space()};

  const AssimpFile::Node* animated = find_node(file, source.moved_node);
  if (!source.moved_node.empty() && animated != nullptr)
    add_subtree(file, *animated->source, {}, mesh.soup);
  if (!mesh.soup.faces.empty()) return mesh;

  const AssimpFile::Node& root = file.nodes().front();
  if (source.nodes.empty()) add_subtree(file, *root.source, root.global, mesh.soup);
  for (const std::string& name : source.nodes) {
    const AssimpFile::Node* node = find_node(file, name);
    if (node == nullptr) refuse_unknown_node(file, name);
    add_subtree(file, *node->source, node->global, mesh.soup);
  }
  return mesh;
}

}  // namespace shoal::io
