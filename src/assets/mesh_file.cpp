#include "assets/mesh_file.hpp"

#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <span>

#include "assets/vetting.hpp"
#include "base/error.hpp"
#include "base/input_file.hpp"
#include "base/text.hpp"

namespace shoal::core {
namespace {

Affine to_affine(const aiMatrix4x4& m) {
  return {{Point(m.a1, m.b1, m.c1), Point(m.a2, m.b2, m.c2), Point(m.a3, m.b3, m.c3)},
          Point(m.a4, m.b4, m.c4)};
}

/// FBX is the one format that says what its units and its up axis are.
FileSpace fbx_space(const aiScene& scene) {
  float centimetres = 1;
  double precise = 0;  // as some versions of Assimp give it
  std::int32_t axis = 1;
  std::int32_t sign = 1;
  if (const aiMetadata* data = scene.mMetaData) {
    if (!data->Get("UnitScaleFactor", precise)) data->Get("UnitScaleFactor", centimetres);
    data->Get("UpAxis", axis);
    data->Get("UpAxisSign", sign);
  }
  FileSpace space{.metres_per_unit = (precise > 0 ? precise : centimetres) / 100, .up = {}};
  space.up[std::clamp(axis, 0, 2)] = sign < 0 ? -1 : 1;
  return space;
}

class MeshReader {
 public:
  explicit MeshReader(const MeshSource& source)
      : source_(source),
        name_(source.file.string()),
        extension_(lower_case(source.file.extension().string())) {}

  MeshFile read() {
    import();
    MeshFile file;
    if (extension_ == ".fbx") file.space = fbx_space(*scene_);
    // Later versions of Assimp put that space in the root's transform.
    list(*scene_->mRootNode,
         extension_ == ".fbx" ? Affine() : to_affine(scene_->mRootNode->mTransformation), 0);

    const auto moved = std::ranges::find(parts_, source_.moved_node, &Part::name);
    if (!source_.moved_node.empty() && moved != parts_.end()) take(*moved->node, {}, file.soup);
    if (!file.soup.faces.empty()) return file;

    if (source_.nodes.empty()) take(*parts_[0].node, parts_[0].transform, file.soup);
    for (const std::string& node : source_.nodes) {
      const Part& part = find(node);
      take(*part.node, part.transform, file.soup);
    }
    return file;
  }

 private:
  struct Part {
    std::string name;
    const aiNode* node;
    Affine transform;
  };

  [[noreturn]] void refuse_damaged(std::string_view reason) const {
    refuse(name_, "cannot be read as a mesh, and may be cut short ({}); export it again", reason);
  }

  void import() {
    const std::vector<std::string> known = {".fbx", ".glb", ".gltf", ".obj", ".ply", ".stl"};
    if (std::ranges::find(known, extension_) == known.end()) {
      refuse(name_, "the extension names no mesh format; use {}", list_choices(known));
    }
    const std::string bytes =
        vet_model_file(read_bytes(source_.file, kLargestModelFile), extension_, name_);
    // Only glTF keeps triangles in further files.
    scene_ = extension_.starts_with(".gl")
                 ? importer_.ReadFile(name_, 0)
                 : importer_.ReadFileFromMemory(bytes.data(), bytes.size(), 0, &extension_[1]);
    if (scene_ == nullptr) refuse_damaged(trim(importer_.GetErrorString()));
    if (scene_->mRootNode == nullptr) refuse_damaged("it holds no scene");

    // Cutting polygons into triangles trusts their corners.
    for (const aiMesh* mesh : std::span(scene_->mMeshes, scene_->mNumMeshes)) check(*mesh);
    if (scene_->HasMeshes()) scene_ = importer_.ApplyPostProcessing(aiProcess_Triangulate);
    if (scene_ == nullptr) refuse_damaged(trim(importer_.GetErrorString()));
  }

  void check(const aiMesh& mesh) const {
    if (mesh.mVertices == nullptr && mesh.mNumVertices > 0) refuse_damaged("it has no vertices");
    for (const aiVector3D& vertex : std::span(mesh.mVertices, mesh.mNumVertices)) {
      require_sound_vertex(Point(vertex), name_);
    }
    for (const aiFace& face : std::span(mesh.mFaces, mesh.HasFaces() ? mesh.mNumFaces : 0)) {
      const std::span corners(face.mIndices, face.mNumIndices);
      if (corners.empty() || std::ranges::max(corners) >= mesh.mNumVertices) {
        refuse_damaged("a face has a vertex that is not there");
      }
    }
  }

  void list(const aiNode& node, const Affine& transform, int depth) {
    if (depth > kDeepestNode) refuse_damaged("its nodes nest without end");
    parts_.push_back({node.mName.C_Str(), &node, transform});
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      list(*child, transform * to_affine(child->mTransformation), depth + 1);
    }
  }

  [[nodiscard]] const Part& find(const std::string& name) const {
    std::vector<std::string> names;
    for (const Part& part : parts_) {
      if (part.name == name) return part;
      if (!part.name.starts_with("$$$")) names.push_back(part.name);  // Assimp's own root
    }
    refuse(name_, "has no node named {}; {}", quote(name), suggest(name, names));
  }

  void take(const aiNode& node, const Affine& transform, TriangleSoup& soup) const {
    const bool is_mirrored = transform.determinant() < 0;
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
      if (index >= scene_->mNumMeshes) refuse_damaged("a node has a mesh that is not there");
      const aiMesh& mesh = *scene_->mMeshes[index];
      if (!mesh.HasFaces()) continue;
      // A small file can place one mesh very many times.
      if (const std::size_t total = soup.faces.size() + mesh.mNumFaces;
          total > soup.faces.capacity()) {
        require_room_for_mesh(total, name_);
      }
      const auto first = static_cast<std::uint32_t>(soup.vertices.size());
      for (const aiVector3D& vertex : std::span(mesh.mVertices, mesh.mNumVertices)) {
        require_sound_vertex(transform(Point(vertex)), name_);
        soup.vertices.push_back(to_vec3(transform(Point(vertex))));
      }
      for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        if (face.mNumIndices != 3) continue;
        const auto corner = [&](int k) { return first + face.mIndices[k]; };
        soup.faces.push_back({corner(0), corner(is_mirrored ? 2 : 1), corner(is_mirrored ? 1 : 2)});
      }
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      take(*child, transform * to_affine(child->mTransformation), soup);
    }
  }

  const MeshSource& source_;
  std::string name_;
  std::string extension_;
  Assimp::Importer importer_;
  const aiScene* scene_ = nullptr;
  std::vector<Part> parts_;  ///< every node, from the root on
};

}  // namespace

MeshFile read_mesh_file(const MeshSource& source) { return MeshReader(source).read(); }

}  // namespace shoal::core
