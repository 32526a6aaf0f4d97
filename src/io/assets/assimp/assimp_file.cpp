#include "io/assets/assimp/assimp_file.hpp"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/IOSystem.hpp>

#include <algorithm>
#include <span>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/model/asset_cache.hpp"
#include "io/assets/model_sanitizer.hpp"
#include "platform/input_file.hpp"

namespace shoal::io {
namespace {

/// Serves the ".mtl" files of an OBJ that is read from memory. A skipped or missing file is served
/// as blank text, because Assimp would otherwise read the OBJ itself in its place.
class MtlIoSystem : public Assimp::IOSystem {
 public:
  MtlIoSystem(std::filesystem::path model, Materials materials, FileWarnings& warnings)
      : model_(std::move(model)), is_read_(materials == Materials::kRead), warnings_(warnings) {}

  bool Exists(const char* /*name*/) const override { return true; }
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    const std::filesystem::path file = find_referenced_file(model_, std::string(trim(name)));
    if (is_read_ && !is_file(file)) {
      warnings_.insert(missing_file_warning(model_, "material library", file));
    }
    text_ = is_read_ && is_file(file) ? platform::read_text(file, kMaxModelFileBytes) : "";
    text_.append(8, '\n');  // Assimp rejects a shorter file
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(text_.data()),
                                      text_.size());
  }

 private:
  std::filesystem::path model_;
  bool is_read_;
  FileWarnings& warnings_;
  std::string text_;
};

}  // namespace

Affine to_affine(const aiMatrix4x4& m) {
  return {{Vec3d(m.a1, m.b1, m.c1), Vec3d(m.a2, m.b2, m.c2), Vec3d(m.a3, m.b3, m.c3)},
          Vec3d(m.a4, m.b4, m.c4)};
}

AssimpFile::AssimpFile(const std::filesystem::path& file, Materials materials,
                       FileWarnings& warnings)
    : name_(file.string()), extension_(lower_case(file.extension().string())) {
  const std::string bytes =
      sanitize_model_file(read_model_bytes(file), extension_, name_, warnings);
  if (extension_ == ".obj") importer_.SetIOHandler(new MtlIoSystem(file, materials, warnings));
  scene_ = importer_.ReadFileFromMemory(bytes.data(), bytes.size(), 0, &extension_[1]);
  if (scene_ == nullptr) reject(trim(importer_.GetErrorString()));
  require(scene_->mRootNode != nullptr, "it holds no scene");

  // Assimp's triangulation does not check vertex indices.
  for (const aiMesh* mesh : std::span(scene_->mMeshes, scene_->mNumMeshes)) validate_mesh(*mesh);
  if (scene_->HasMeshes()) scene_ = importer_.ApplyPostProcessing(aiProcess_Triangulate);
  if (scene_ == nullptr) reject(trim(importer_.GetErrorString()));
  collect_nodes(*scene_->mRootNode, -1, 0);
}

void AssimpFile::require(bool ok, std::string_view reason) const {
  if (!ok) reject(reason);
}

void AssimpFile::reject(std::string_view reason) const {
  refuse(name_, "cannot be read as a mesh ({}); export it again", reason);
}

/// Only FBX declares its units and up axis.
FileSpace AssimpFile::space() const {
  if (extension_ != ".fbx") return {};
  float centimeters = 1;
  double precise = 0;  // some Assimp versions store a double
  std::int32_t axis = 1;
  std::int32_t up_sign = 1;
  if (const aiMetadata* data = scene_->mMetaData) {
    if (!data->Get("UnitScaleFactor", precise)) data->Get("UnitScaleFactor", centimeters);
    data->Get("UpAxis", axis);
    data->Get("UpAxisSign", up_sign);
  }
  FileSpace space{.meters_per_unit = (precise > 0 ? precise : centimeters) / 100, .up = {}};
  space.up[std::clamp(axis, 0, 2)] = up_sign < 0 ? -1 : 1;
  return space;
}

void AssimpFile::validate_mesh(const aiMesh& mesh) const {
  require(mesh.mVertices != nullptr || mesh.mNumVertices == 0, "it has no vertices");
  for (const aiVector3D& vertex : std::span(mesh.mVertices, mesh.mNumVertices)) {
    require_valid_vertex(Vec3d(vertex), name_);
  }
  for (const aiFace& face : std::span(mesh.mFaces, mesh.HasFaces() ? mesh.mNumFaces : 0)) {
    const std::span corners(face.mIndices, face.mNumIndices);
    require(!corners.empty() && std::ranges::max(corners) < mesh.mNumVertices,
            "a face has a vertex that is not there");
  }
}

void AssimpFile::collect_nodes(const aiNode& node, int parent, int depth) {
  require(depth <= kMaxNodeDepth, "its nodes nest without end");
  for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
    require(mesh < scene_->mNumMeshes, "a node has a mesh that is not there");
  }
  // Newer Assimp versions fold an FBX's units and up axis into the root transform.
  const Affine local =
      parent < 0 && extension_ == ".fbx" ? Affine() : to_affine(node.mTransformation);
  const auto index = static_cast<int>(nodes_.size());
  nodes_.push_back({&node, parent, local});
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
    collect_nodes(*child, index, depth + 1);
  }
}

}  // namespace shoal::io
