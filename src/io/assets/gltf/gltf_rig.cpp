// Converts glTF to a Rig. Assimp is not used because it interpolates every channel linearly.
#include <algorithm>
#include <numeric>

#include "io/assets/animated_mesh_file.hpp"
#include "io/assets/gltf/gltf_material.hpp"

namespace shoal::io {
namespace {

using Attributes = std::map<std::string, int>;

/// The values of one attribute. Empty if the primitive does not have it.
struct AttributeData {
  std::vector<double> numbers;
  std::size_t width = 0;

  [[nodiscard]] Vec3d vector_or(std::size_t vertex, Vec3d fallback) const {
    for (int k = 0; k < 3 && k < static_cast<int>(width); ++k)
      fallback[k] = numbers[vertex * width + k];
    return fallback;
  }
};

class RigReader {
 public:
  explicit RigReader(const AnimatedMeshSource& source) : file_(source.file), model_(file_.model()) {
    rig_.file = file_.name();
    std::vector<std::string> names;
    for (const tinygltf::Animation& clip : model_.animations) names.push_back(clip.name);
    if (const auto chosen = visual::choose_clip(names, source)) {
      clip_ = &model_.animations[*chosen];
      rig_.clip = names[*chosen];
    }
  }

  visual::Rig read() && {
    for (int node = 0; node < std::ssize(model_.nodes); ++node) {
      rig_.nodes.push_back({file_.parent_of(node), file_.read_node_motion(node, clip_)});
      const int mesh = model_.nodes[node].mesh;
      if (mesh < 0 || !is_in_scene(node)) continue;
      for (const tinygltf::Primitive& primitive : file_.at(model_.meshes, mesh).primitives) {
        add_part(node, primitive);
      }
    }
    return std::move(rig_);
  }

 private:
  [[nodiscard]] bool is_in_scene(int node) const {
    if (model_.scenes.empty()) return true;
    const std::vector<int>& roots = file_.at(model_.scenes, std::max(model_.defaultScene, 0)).nodes;
    while (node >= 0 && std::ranges::count(roots, node) == 0) node = file_.parent_of(node);
    return node >= 0;
  }

  void add_part(int node, const tinygltf::Primitive& primitive) {
    const auto position = primitive.attributes.find("POSITION");
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES || position == primitive.attributes.end()) return;
    const GltfMaterial material = read_material(file_, primitive.material, rig_);
    if (material.is_hidden) return;

    const std::size_t count = file_.at(model_.accessors, position->second).count;
    rig_.check_memory(count, primitive.targets.size());
    visual::Rig::Part part{
        .node = node,
        .vertices = std::vector<visual::Rig::Vertex>(count),
        .triangles = read_triangles(primitive, count),
        .morph_weights = file_.read_morph_weights(node, primitive.targets.size(), clip_),
        .gloss = material.gloss};
    const std::vector<visual::AnimatedMesh::Vertex> rest =
        read_vertices(primitive.attributes, count);
    for (std::size_t i = 0; i < count; ++i) part.vertices[i].rest = rest[i];
    for (const Attributes& target : primitive.targets) {
      const std::vector<visual::AnimatedMesh::Vertex> morph = read_vertices(target, count);
      for (std::size_t i = 0; i < count; ++i) part.vertices[i].morphs.push_back(morph[i]);
    }
    read_colors_and_uvs(part, primitive.attributes, material);
    if (const int skin = model_.nodes[node].skin; skin >= 0) {
      bind_joints(part, primitive.attributes, file_.at(model_.skins, skin));
    }
    rig_.add(std::move(part));
  }

  [[nodiscard]] AttributeData read_attribute(const Attributes& attributes, const std::string& key,
                                             int width, std::size_t count) const {
    const auto found = attributes.find(key);
    if (found == attributes.end()) return {};
    const tinygltf::Accessor& accessor = file_.at(model_.accessors, found->second);
    file_.require(accessor.count == count, "a mesh has attributes of unequal lengths");
    if (key == "COLOR_0" && accessor.type == TINYGLTF_TYPE_VEC4) width = 4;
    return {file_.read_accessor(found->second, width), static_cast<std::size_t>(width)};
  }

  [[nodiscard]] std::vector<visual::AnimatedMesh::Vertex> read_vertices(
      const Attributes& attributes, std::size_t count) const {
    const AttributeData positions = read_attribute(attributes, "POSITION", 3, count);
    const AttributeData normals = read_attribute(attributes, "NORMAL", 3, count);
    std::vector<visual::AnimatedMesh::Vertex> vertices(count);
    for (std::size_t i = 0; i < count; ++i) {
      vertices[i] = {to_vec3(positions.vector_or(i, {})), to_vec3(normals.vector_or(i, {}))};
    }
    return vertices;
  }

  [[nodiscard]] std::vector<std::uint32_t> read_triangles(const tinygltf::Primitive& primitive,
                                                          std::size_t count) const {
    std::vector<double> order(count);
    std::iota(order.begin(), order.end(), 0);
    if (primitive.indices >= 0) order = file_.read_accessor(primitive.indices, 1);
    const bool is_fan = primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN;
    const bool is_strip = primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP;
    std::vector<std::uint32_t> triangles;
    for (std::size_t k = 0; k + 2 < order.size(); k += is_fan || is_strip ? 1 : 3) {
      const std::size_t swap = is_strip ? k % 2 : 0;
      for (const double index : {order[is_fan ? 0 : k], order[k + 1 + swap], order[k + 2 - swap]}) {
        file_.require(index >= 0 && index < count, "a face has a vertex that is not there");
        triangles.push_back(static_cast<std::uint32_t>(index));
      }
    }
    return triangles;
  }

  void read_colors_and_uvs(visual::Rig::Part& part, const Attributes& attributes,
                           const GltfMaterial& material) const {
    const std::size_t count = part.vertices.size();
    const AttributeData colors = read_attribute(attributes, "COLOR_0", 3, count);
    const AttributeData uvs =
        material.texture < 0
            ? AttributeData()
            : read_attribute(attributes, "TEXCOORD_" + std::to_string(material.uv_set), 2, count);
    for (std::size_t i = 0; i < count; ++i) {
      const Vec3 uv = to_vec3(material.uv_transform(uvs.vector_or(i, {})));
      part.vertices[i].attributes = {
          .color = to_srgb(material.color * colors.vector_or(i, Vec3d(1))),
          .u = uv.x,
          .v = uv.y,
          .texture = material.texture};
    }
  }

  void bind_joints(visual::Rig::Part& part, const Attributes& attributes,
                   const tinygltf::Skin& skin) const {
    for (const int node : skin.joints) {
      file_.require(node >= 0 && node < std::ssize(model_.nodes), "a joint is not there");
      part.joints.push_back({node});
    }
    if (skin.inverseBindMatrices >= 0) {
      const std::vector<double> matrices = file_.read_accessor(skin.inverseBindMatrices, 16);
      file_.require(matrices.size() >= 16 * part.joints.size(), "a joint has no matrix");
      for (std::size_t k = 0; k < part.joints.size(); ++k) {
        part.joints[k].inverse_bind = affine_from_columns(std::span(matrices).subspan(16 * k));
      }
    }
    for (int set = 0;; ++set) {
      const auto numbers = [&](const char* key) {
        return read_attribute(attributes, key + std::to_string(set), 4, part.vertices.size())
            .numbers;
      };
      const std::vector<double> joints = numbers("JOINTS_");
      const std::vector<double> weights = numbers("WEIGHTS_");
      if (joints.empty() || weights.empty()) return;
      for (std::size_t k = 0; k < joints.size(); ++k) {
        if (weights[k] <= 0) continue;
        file_.require(joints[k] >= 0 && joints[k] < part.joints.size(), "a joint is not there");
        part.vertices[k / 4].influences.push_back(
            {static_cast<std::uint32_t>(joints[k]), static_cast<float>(weights[k])});
      }
    }
  }

  GltfFile file_;
  const tinygltf::Model& model_;
  const tinygltf::Animation* clip_ = nullptr;
  visual::Rig rig_;
};

}  // namespace

visual::Rig read_gltf_rig(const AnimatedMeshSource& source) { return RigReader(source).read(); }

}  // namespace shoal::io
