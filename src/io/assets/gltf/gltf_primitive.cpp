#include "io/assets/gltf/gltf_primitive.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/base/memory.hpp"
#include "core/model/asset_cache.hpp"
#include "io/assets/gltf/gltf_draco.hpp"

namespace shoal::io {
namespace {

/// Values of a primitive's `mode`. Lower ones are points and lines.
enum PrimitiveMode : std::size_t { kTriangles = 4, kTriangleStrip, kTriangleFan };

class PrimitiveReader {
 public:
  PrimitiveReader(const GltfFile& file, const GltfJson& primitive, FileWarnings& warnings)
      : file_(file),
        primitive_(primitive),
        compression_(primitive.extension("KHR_draco_mesh_compression")),
        warnings_(warnings) {
    if (compression_) draco_.emplace(file, compression_);
  }

  MeshPrimitive read(const GltfJson& skin, const std::optional<GltfMaterial>& material) && {
    read_positions();
    read_triangles();
    if (material) read_appearance(*material);
    for (const GltfJson& target : primitive_["targets"].items()) read_morph_target(target);
    if (skin) {
      read_joints(skin);
      read_influences();
    }
    return std::move(mesh_);
  }

 private:
  [[nodiscard]] std::size_t count() const { return mesh_.positions.size(); }

  /// Empty if the primitive does not have this attribute.
  [[nodiscard]] AccessorData attribute(const std::string& name) const {
    const GltfJson index = primitive_["attributes"][name];
    if (!index) return {};
    const GltfJson id = compression_["attributes"][name];
    if (!id) return read_accessor(file_, index);
    AccessorData data = draco_->attribute(id);
    normalize_integers(file_["accessors"].at(index.integer()), data);
    return data;
  }

  /// Refuses data that does not have an element of at least this width for each vertex.
  [[nodiscard]] AccessorData per_vertex(AccessorData data, std::size_t width) const {
    if (data.numbers.empty()) return data;
    primitive_.require(data.width >= width && data.width <= 4, "an accessor has the wrong shape");
    primitive_.require(data.size() == count(), "a mesh has attributes of unequal lengths");
    return data;
  }

  /// Sets numbers that are not finite to 0, with a warning. Returns whether there were any.
  bool repair(AccessorData& data, std::string_view what, std::string_view outcome) const {
    if (std::ranges::all_of(data.numbers, is_usable_number)) return false;
    std::ranges::replace_if(data.numbers, std::not_fn(is_usable_number), 0);
    warnings_.insert(fmt::format("{}: some {} are not finite, and {}; export it again",
                                 file_.name(), what, outcome));
    return true;
  }

  void read_positions() {
    const AccessorData positions = attribute("POSITION");
    primitive_.require(positions.width == 3, "an accessor has the wrong shape");
    const std::size_t targets = primitive_["targets"].size();
    require_memory(
        static_cast<double>(positions.size()) *
            (sizeof(visual::Rig::Vertex) + targets * sizeof(visual::AnimatedMesh::Vertex)),
        file_.name(), "its vertices", "simplify the model");
    for (std::size_t i = 0; i < positions.size(); ++i) {
      require_valid_vertex(positions.vector_at(i), file_.name());
      mesh_.positions.push_back(to_vec3(positions.vector_at(i)));
    }
  }

  [[nodiscard]] std::vector<double> read_indices() const {
    if (draco_) return draco_->indices().numbers;
    if (const GltfJson index = primitive_["indices"]; index.number(-1) != -1) {
      return read_finite_accessor(file_, index, 1).numbers;
    }
    std::vector<double> order(count());
    std::iota(order.begin(), order.end(), 0);
    return order;
  }

  void read_triangles() {
    const std::vector<double> order = read_indices();
    const std::size_t mode = draco_ ? kTriangles : primitive_["mode"].integer(kTriangles);
    for (std::size_t k = 0; k + 2 < order.size(); k += mode == kTriangles ? 3 : 1) {
      const std::size_t swap = mode == kTriangleStrip ? k % 2 : 0;
      for (const double index :
           {order[mode == kTriangleFan ? 0 : k], order[k + 1 + swap], order[k + 2 - swap]}) {
        primitive_.require(index >= 0 && index < count(), "a face has a vertex that is not there");
        mesh_.part.triangles.push_back(static_cast<std::uint32_t>(index));
      }
    }
  }

  void read_appearance(const GltfMaterial& material) {
    AccessorData normals = per_vertex(attribute("NORMAL"), 3);
    if (repair(normals, "normals", "are computed anew")) normals = {};
    AccessorData colors = per_vertex(attribute("COLOR_0"), 3);
    repair(colors, "vertex colors", "are read as 0");
    AccessorData uvs;
    if (material.texture >= 0) {
      uvs = per_vertex(attribute(fmt::format("TEXCOORD_{}", material.uv_set)), 2);
      repair(uvs, "texture coordinates", "are read as 0");
    }
    mesh_.part.gloss = material.gloss;
    for (std::size_t i = 0; i < count(); ++i) {
      const Vec3 uv = to_vec3(material.uv_transform(uvs.vector_at(i)));
      mesh_.normals.push_back(to_vec3(normals.vector_at(i)));
      mesh_.attributes.push_back({.color = to_srgb(material.color * colors.vector_at(i, Vec3d(1))),
                                  .u = uv.x,
                                  .v = uv.y,
                                  .texture = material.texture});
    }
  }

  void read_morph_target(const GltfJson& target) {
    const auto offsets = [&](const GltfJson& index) {
      AccessorData data = index ? per_vertex(read_accessor(file_, index), 3) : AccessorData();
      repair(data, "morph target offsets", "are read as 0");
      return data;
    };
    const AccessorData positions = offsets(target["POSITION"]);
    const AccessorData normals = mesh_.normals.empty() ? AccessorData() : offsets(target["NORMAL"]);
    auto& vertices = mesh_.morph_targets.emplace_back(count());
    for (std::size_t i = 0; i < count(); ++i) {
      vertices[i] = {to_vec3(positions.vector_at(i)), to_vec3(normals.vector_at(i))};
    }
  }

  void read_joints(const GltfJson& skin) {
    std::vector<visual::Rig::Joint>& joints = mesh_.part.joints;
    for (const GltfJson& joint : skin["joints"].items()) {
      joints.push_back({static_cast<int>(joint.index_in(file_["nodes"]))});
    }
    if (!skin["inverseBindMatrices"]) return;
    // A joint that no vertex uses may have a matrix that is not finite.
    const AccessorData matrices = read_accessor(file_, skin["inverseBindMatrices"]);
    skin.require(matrices.width == 16 && matrices.size() >= joints.size(), "a joint has no matrix");
    for (std::size_t k = 0; k < joints.size(); ++k) {
      joints[k].inverse_bind = affine_from_columns(matrices.at(k));
    }
  }

  void read_influences() {
    const auto add = [&](std::size_t vertex, double joint, double weight) {
      primitive_.require(joint >= 0 && joint < mesh_.part.joints.size(), "a joint is not there");
      mesh_.influences[vertex].push_back(
          {static_cast<std::uint32_t>(joint), static_cast<float>(weight)});
    };
    AccessorData first_joints;
    for (int set = 0;; ++set) {
      AccessorData joints = per_vertex(attribute(fmt::format("JOINTS_{}", set)), 4);
      AccessorData weights = per_vertex(attribute(fmt::format("WEIGHTS_{}", set)), 4);
      if (joints.numbers.empty() || weights.numbers.empty()) break;
      repair(weights, "skin weights", "are read as 0");
      mesh_.influences.resize(count());
      for (std::size_t k = 0; k < joints.numbers.size(); ++k) {
        if (weights.numbers[k] > 0) add(k / 4, joints.numbers[k], weights.numbers[k]);
      }
      if (set == 0) first_joints = std::move(joints);
    }
    // The transform of a skinned mesh's own node must be ignored, so each vertex needs a joint.
    for (std::size_t i = 0; i < mesh_.influences.size(); ++i) {
      if (!mesh_.influences[i].empty()) continue;
      add(i, first_joints.at(i)[0], 1);
      warnings_.insert(file_.name() +
                       ": some vertices have no skin weight, and follow their first joint; export "
                       "it again");
    }
  }

  const GltfFile& file_;
  const GltfJson& primitive_;
  GltfJson compression_;
  std::optional<DracoPrimitive> draco_;
  FileWarnings& warnings_;
  MeshPrimitive mesh_;
};

}  // namespace

std::size_t count_primitive_triangles(const GltfFile& file, const GltfJson& primitive) {
  const std::size_t mode = primitive["mode"].integer(kTriangles);
  const GltfJson positions = file.element("accessors", primitive["attributes"]["POSITION"]);
  if (mode < kTriangles || !positions) return 0;
  const GltfJson indices = file.element("accessors", primitive["indices"]);
  const std::size_t corners = (indices ? indices : positions)["count"].integer();
  return mode == kTriangles ? corners / 3 : std::max<std::size_t>(corners, 2) - 2;
}

MeshPrimitive read_primitive(const GltfFile& file, const GltfJson& primitive, const GltfJson& skin,
                             const std::optional<GltfMaterial>& material, FileWarnings& warnings) {
  return PrimitiveReader(file, primitive, warnings).read(skin, material);
}

}  // namespace shoal::io
