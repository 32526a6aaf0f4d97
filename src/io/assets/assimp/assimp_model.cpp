#include "io/assets/assimp/assimp_model.hpp"

#include <algorithm>
#include <map>

#include "io/assets/assimp/assimp_file.hpp"

namespace shoal::io {
namespace {

AnimationChannel::Sample sample_of(const aiVector3D& v) { return {v.x, v.y, v.z}; }
AnimationChannel::Sample sample_of(const aiQuaternion& q) { return {q.x, q.y, q.z, q.w}; }

/// Exporters write non-finite values for degenerate faces.
Vec3 finite_or_zero(const aiVector3D& v) {
  return std::isfinite(length(Vec3d(v))) ? to_vec3(Vec3d(v)) : Vec3();
}

/// Vertex colors are sRGB, as scanners and painting tools store them.
Color to_color(const aiColor4D& color) {
  const auto stored = [](float x) {
    return static_cast<std::uint8_t>(x > 0 ? std::lround(255 * std::min(x, 1.0F)) : 0);
  };
  return {stored(color.r), stored(color.g), stored(color.b)};
}

class AssimpModel final : public ModelFile {
 public:
  AssimpModel(const std::filesystem::path& file, Materials materials)
      : ModelFile(file.string()), file_(file, materials, warnings()), scene_(file_.scene()) {
    for (const auto& [source, parent, local] : file_.nodes()) {
      const auto index = static_cast<int>(nodes_.size());
      const std::string node_name = source->mName.C_Str();
      nodes_by_name_.try_emplace(node_name, index);
      const bool is_assimps_own = node_name.starts_with("$$$");
      nodes_.push_back({is_assimps_own ? "" : node_name, parent});
      (parent < 0 ? roots_ : nodes_[parent].children).push_back(index);
    }
  }

  [[nodiscard]] FileSpace space() const override { return file_.space(); }

  [[nodiscard]] std::vector<std::string> clip_names() const override {
    std::vector<std::string> names;
    for (const aiAnimation* clip : std::span(scene_.mAnimations, scene_.mNumAnimations)) {
      names.emplace_back(clip->mName.C_Str());
    }
    return names;
  }

  [[nodiscard]] NodeMotion::Link read_link(int node, Clip clip) const override {
    const AssimpFile::Node& from = file_.nodes()[node];
    if (clip && nodes_by_name_.at(from.source->mName.C_Str()) == node) {
      const aiAnimation& animation = *scene_.mAnimations[*clip];
      for (const aiNodeAnim* keys : std::span(animation.mChannels, animation.mNumChannels)) {
        if (keys->mNodeName == from.source->mName) return read_keys(*keys, animation);
      }
    }
    return {.matrix = from.local};
  }

  [[nodiscard]] double count_triangles(int node) const override {
    double count = 0;
    for (const unsigned mesh : meshes_of(node)) count += scene_.mMeshes[mesh]->mNumFaces;
    return count;
  }

  std::vector<MeshPrimitive> read_primitives(int node, Clip /*clip*/,
                                             TextureSet* textures) override {
    std::vector<MeshPrimitive> primitives;
    for (const unsigned index : meshes_of(node)) {
      const aiMesh& mesh = *scene_.mMeshes[index];
      if (!mesh.HasFaces()) continue;
      MeshPrimitive& primitive = primitives.emplace_back(read_shape(mesh));
      primitive.part.node = node;
      if (textures != nullptr) read_appearance(primitive, mesh, *textures);
    }
    return primitives;
  }

 private:
  template <class Key>
  void read_channel(AnimationChannel& channel, std::span<Key> keys, double ticks_per_second) const {
    if (keys.empty()) return;
    channel = {AnimationChannel::Interpolation::kLinear, {}, {}};
    for (const Key& key : keys) {
      const double time = key.mTime / ticks_per_second;
      file_.require(
          std::abs(time) < 1e12 && (channel.times.empty() || time >= channel.times.back()),
          "a clip's times are out of order");
      channel.times.push_back(time);
      channel.samples.push_back(sample_of(key.mValue));
    }
  }

  [[nodiscard]] NodeMotion::Link read_keys(const aiNodeAnim& keys, const aiAnimation& clip) const {
    constexpr double kDefaultTicksPerSecond = 25;
    const double rate = clip.mTicksPerSecond > 0 ? clip.mTicksPerSecond : kDefaultTicksPerSecond;
    NodeMotion::Link link;
    read_channel(link.translation, std::span(keys.mPositionKeys, keys.mNumPositionKeys), rate);
    read_channel(link.rotation, std::span(keys.mRotationKeys, keys.mNumRotationKeys), rate);
    read_channel(link.scale, std::span(keys.mScalingKeys, keys.mNumScalingKeys), rate);
    return link;
  }

  [[nodiscard]] std::span<const unsigned> meshes_of(int node) const {
    const aiNode& source = *file_.nodes()[node].source;
    return {source.mMeshes, source.mNumMeshes};
  }

  MeshPrimitive read_shape(const aiMesh& mesh) {
    MeshPrimitive primitive;
    for (const aiVector3D& vertex : std::span(mesh.mVertices, mesh.mNumVertices)) {
      primitive.positions.push_back({vertex.x, vertex.y, vertex.z});
    }
    std::vector<std::uint32_t>& triangles = primitive.part.triangles;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      if (face.mNumIndices == 3)
        triangles.insert(triangles.end(), face.mIndices, face.mIndices + 3);
    }
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) bind_joint(primitive, *bone);
    return primitive;
  }

  void bind_joint(MeshPrimitive& primitive, const aiBone& bone) {
    const auto node = nodes_by_name_.find(bone.mName.C_Str());
    if (node == nodes_by_name_.end()) {
      warnings().insert(
          name() +
          ": a joint of its skin is missing, and is left out; export it again with its armature");
      return;
    }
    const auto joint = static_cast<std::uint32_t>(primitive.part.joints.size());
    primitive.part.joints.push_back({node->second, to_affine(bone.mOffsetMatrix)});
    primitive.influences.resize(primitive.positions.size());
    for (const auto& [vertex, weight] : std::span(bone.mWeights, bone.mNumWeights)) {
      file_.require(vertex < primitive.positions.size(), "a joint has a vertex that is not there");
      if (!std::isfinite(weight)) {
        warnings().insert(name() +
                          ": some skin weights are not finite, and are read as 0; export it again");
      } else if (weight > 0) {
        primitive.influences[vertex].push_back({joint, weight});
      }
    }
  }

  void read_appearance(MeshPrimitive& primitive, const aiMesh& mesh, TextureSet& textures) const {
    file_.require(mesh.mMaterialIndex < scene_.mNumMaterials, "a material is not there");
    const aiMaterial& material = *scene_.mMaterials[mesh.mMaterialIndex];
    primitive.part.gloss = gloss_of(material);
    // STL has only facet normals, which are often left unset.
    const bool has_normals = mesh.HasNormals() && file_.extension() != ".stl";
    const int texture = mesh.HasTextureCoords(0) ? texture_of(material, textures) : -1;
    const Color white = visual::AnimatedMesh::VertexAttributes().color;
    // A texture replaces the diffuse color, which exporters then leave arbitrary.
    const bool names_texture = mesh.HasTextureCoords(0) && texture_name_of(material).length > 0;
    const Color color = names_texture ? white : color_of(material);
    for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
      const Vec3 uv = texture < 0 ? Vec3() : finite_or_zero(mesh.mTextureCoords[0][i]);
      const Color vertex_color = mesh.HasVertexColors(0) ? to_color(mesh.mColors[0][i]) : white;
      if (has_normals) primitive.normals.push_back(finite_or_zero(mesh.mNormals[i]));
      primitive.attributes.push_back({.color = to_srgb(to_linear(color) * to_linear(vertex_color)),
                                      .u = uv.x,
                                      .v = 1 - uv.y,
                                      .texture = texture});
    }
  }

  /// Where the file has no material, Assimp supplies a default: white, or this gray.
  [[nodiscard]] static Color color_of(const aiMaterial& material) {
    constexpr float kGray = 0.6F;
    aiColor3D color(kGray);
    material.Get(AI_MATKEY_COLOR_DIFFUSE, color);
    const bool is_default =
        color == aiColor3D(kGray) || material.GetName() == aiString(AI_DEFAULT_MATERIAL_NAME);
    return is_default ? visual::AnimatedMesh::VertexAttributes().color
                      : to_srgb(Vec3d(color.r, color.g, color.b));
  }

  /// The specular exponent ranges up to 100 in FBX and up to 1000 in OBJ.
  [[nodiscard]] double gloss_of(const aiMaterial& material) const {
    float exponent = 0;
    material.Get(AI_MATKEY_SHININESS, exponent);
    const double max_exponent = file_.extension() == ".fbx" ? 100 : 1000;
    return exponent > 0 ? std::sqrt(std::min(exponent / max_exponent, 1.0))
                        : visual::AnimatedMesh().gloss;
  }

  /// Empty if it has no color texture.
  [[nodiscard]] static aiString texture_name_of(const aiMaterial& material) {
    aiString texture;
    if (material.GetTexture(aiTextureType_DIFFUSE, 0, &texture) != AI_SUCCESS) {
      material.GetTexture(aiTextureType_BASE_COLOR, 0, &texture);
    }
    return texture;
  }

  int texture_of(const aiMaterial& material, TextureSet& textures) const {
    const aiString texture = texture_name_of(material);
    if (texture.length == 0) return -1;
    const double cutoff = material.GetTextureCount(aiTextureType_OPACITY) > 0 ? 0.5 : 0;
    const aiTexture* embedded = scene_.GetEmbeddedTexture(texture.C_Str());
    if (embedded == nullptr) return textures.add_file(texture.C_Str(), cutoff);
    // For a compressed texture, mWidth is the size in bytes.
    return textures.add(texture.C_Str(), cutoff, [&] {
      return std::string(reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth);
    });
  }

  AssimpFile file_;
  const aiScene& scene_;
  std::map<std::string, int> nodes_by_name_;
};

}  // namespace

std::unique_ptr<ModelFile> open_assimp_model(const std::filesystem::path& file,
                                             Materials materials) {
  return std::make_unique<AssimpModel>(file, materials);
}

}  // namespace shoal::io
