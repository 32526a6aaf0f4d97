// Converts OBJ, PLY, STL and FBX files to a Rig.
#include <algorithm>
#include <map>

#include "io/assets/animated_mesh_file.hpp"
#include "io/assets/assimp/assimp_file.hpp"
#include "io/assets/images/image_file.hpp"
#include "platform/input_file.hpp"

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

class RigReader {
 public:
  explicit RigReader(const AnimatedMeshSource& source)
      : source_(source), file_(source.file, AssimpFile::Materials::kRead), scene_(file_.scene()) {}

  visual::Rig read() && {
    rig_.file = file_.name();
    rig_.up = file_.space().up;
    for (const AssimpFile::Node& node : file_.nodes()) {
      nodes_by_name_.try_emplace(node.source->mName.C_Str(), rig_.nodes.size());
      rig_.nodes.push_back({node.parent, {.matrix = node.local}});
    }
    std::vector<std::string> names;
    for (const aiAnimation* clip : std::span(scene_.mAnimations, scene_.mNumAnimations)) {
      names.emplace_back(clip->mName.C_Str());
    }
    if (const auto chosen = visual::choose_clip(names, source_)) {
      rig_.clip = names[*chosen];
      read_clip(*scene_.mAnimations[*chosen]);
    }
    for (int index = 0; index < std::ssize(rig_.nodes); ++index) {
      const aiNode& node = *file_.nodes()[index].source;
      for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
        add_part(index, *scene_.mMeshes[mesh]);
      }
    }
    return std::move(rig_);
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

  void read_clip(const aiAnimation& clip) {
    constexpr double kDefaultTicksPerSecond = 25;
    const double rate = clip.mTicksPerSecond > 0 ? clip.mTicksPerSecond : kDefaultTicksPerSecond;
    for (const aiNodeAnim* animation : std::span(clip.mChannels, clip.mNumChannels)) {
      const auto node = nodes_by_name_.find(animation->mNodeName.C_Str());
      if (node == nodes_by_name_.end()) continue;
      NodeMotion::Link& link = rig_.nodes[node->second].link = {};
      read_channel(link.translation,
                   std::span(animation->mPositionKeys, animation->mNumPositionKeys), rate);
      read_channel(link.rotation, std::span(animation->mRotationKeys, animation->mNumRotationKeys),
                   rate);
      read_channel(link.scale, std::span(animation->mScalingKeys, animation->mNumScalingKeys),
                   rate);
    }
  }

  void add_part(int node, const aiMesh& mesh) {
    if (!mesh.HasFaces()) return;
    file_.require(mesh.mMaterialIndex < scene_.mNumMaterials, "a material is not there");
    const aiMaterial& material = *scene_.mMaterials[mesh.mMaterialIndex];
    rig_.check_memory(mesh.mNumVertices, 0);
    visual::Rig::Part part{.node = node, .gloss = gloss_of(material)};
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      if (face.mNumIndices != 3) continue;
      part.triangles.insert(part.triangles.end(), face.mIndices, face.mIndices + 3);
    }

    // STL has only facet normals, which are often left unset.
    const bool has_normals = mesh.HasNormals() && file_.extension() != ".stl";
    const int texture = mesh.HasTextureCoords(0) ? texture_of(material) : -1;
    // A texture replaces the diffuse color, which exporters then leave arbitrary.
    const Color color =
        texture < 0 ? color_of(material) : visual::AnimatedMesh::VertexAttributes().color;
    for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
      const Vec3 uv = texture < 0 ? Vec3() : finite_or_zero(mesh.mTextureCoords[0][i]);
      const Color vertex_color = mesh.HasVertexColors(0)
                                     ? to_color(mesh.mColors[0][i])
                                     : visual::AnimatedMesh::VertexAttributes().color;
      part.vertices.push_back({{finite_or_zero(mesh.mVertices[i]),
                                has_normals ? finite_or_zero(mesh.mNormals[i]) : Vec3()},
                               {.color = to_srgb(to_linear(color) * to_linear(vertex_color)),
                                .u = uv.x,
                                .v = 1 - uv.y,
                                .texture = texture}});
    }
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) bind_joint(part, *bone);
    rig_.add(std::move(part));
  }

  void bind_joint(visual::Rig::Part& part, const aiBone& bone) const {
    const auto node = nodes_by_name_.find(bone.mName.C_Str());
    file_.require(node != nodes_by_name_.end(), "a joint is not there");
    const auto joint = static_cast<std::uint32_t>(part.joints.size());
    part.joints.push_back({node->second, to_affine(bone.mOffsetMatrix)});
    for (const auto& [vertex, weight] : std::span(bone.mWeights, bone.mNumWeights)) {
      file_.require(vertex < part.vertices.size(), "a joint has a vertex that is not there");
      if (weight > 0) part.vertices[vertex].influences.push_back({joint, weight});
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

  int texture_of(const aiMaterial& material) {
    aiString name;
    if (material.GetTexture(aiTextureType_DIFFUSE, 0, &name) != AI_SUCCESS &&
        material.GetTexture(aiTextureType_BASE_COLOR, 0, &name) != AI_SUCCESS) {
      return -1;
    }
    const double cutoff = material.GetTextureCount(aiTextureType_OPACITY) > 0 ? 0.5 : 0;
    if (const aiTexture* embedded = scene_.GetEmbeddedTexture(name.C_Str())) {
      // For a compressed texture, mWidth is the size in bytes.
      return rig_.add_texture(name.C_Str(), cutoff, [&] {
        return std::string(reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth);
      });
    }
    const std::filesystem::path path = find_referenced_file(source_.file, name.C_Str());
    return rig_.add_texture(path.string(), cutoff,
                            [&] { return platform::read_bytes(path, kMaxImageFileBytes); });
  }

  const AnimatedMeshSource& source_;
  AssimpFile file_;
  const aiScene& scene_;
  std::map<std::string, int> nodes_by_name_;
  visual::Rig rig_;
};

}  // namespace

visual::Rig read_assimp_rig(const AnimatedMeshSource& source) { return RigReader(source).read(); }

}  // namespace shoal::io
