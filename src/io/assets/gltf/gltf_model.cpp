#include "io/assets/gltf/gltf_model.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "io/assets/gltf/gltf_accessor.hpp"
#include "io/assets/gltf/gltf_primitive.hpp"

namespace shoal::io {
namespace {

GltfJson instance_attributes_of(const GltfJson& node) {
  return node.extension("EXT_mesh_gpu_instancing")["attributes"];
}

}  // namespace

GltfModel::GltfModel(const std::filesystem::path& file) : ModelFile(file.string()), file_(file) {
  read_nodes();
  index_channels();
}

void GltfModel::read_nodes() {
  const GltfJson all = file_["nodes"];
  nodes_.resize(all.size());
  for (int node = 0; node < std::ssize(nodes_); ++node) {
    nodes_[node].name = all.at(node)["name"].text();
    for (const GltfJson& index : all.at(node)["children"].items()) {
      const auto child = static_cast<int>(index.index_in(all));
      if (nodes_[child].parent >= 0) {
        warnings().insert(name() +
                          ": a node has two parents, and keeps the first; export it again");
        continue;
      }
      nodes_[child].parent = node;
      nodes_[node].children.push_back(child);
    }
  }
  for (int node = 0; node < std::ssize(nodes_); ++node) {
    int depth = 0;
    for (int ancestor = node; ancestor >= 0; ancestor = nodes_[ancestor].parent) {
      if (++depth <= kMaxNodeDepth) continue;
      refuse(name(), "its nodes nest without end, or more than {} deep; flatten them",
             kMaxNodeDepth);
    }
    if (depth == 1) roots_.push_back(node);
  }
  if (file_["scenes"].size() == 0) return;
  roots_.clear();
  for (const GltfJson& root : file_["scenes"].at(file_["scene"].integer(0))["nodes"].items()) {
    roots_.push_back(static_cast<int>(root.index_in(all)));
  }
}

void GltfModel::index_channels() {
  for (std::size_t clip = 0; clip < file_["animations"].size(); ++clip) {
    for (const GltfJson& channel : file_["animations"].at(clip)["channels"].items()) {
      const GltfJson target = channel["target"];
      if (!file_.element("nodes", target["node"]))
        continue;  // an extension animates something else
      samplers_.try_emplace(
          {clip, static_cast<int>(target["node"].integer()), target["path"].text()},
          channel["sampler"].integer());
    }
  }
}

std::vector<std::string> GltfModel::clip_names() const {
  std::vector<std::string> names;
  for (const GltfJson& clip : file_["animations"].items()) names.emplace_back(clip["name"].text());
  return names;
}

bool GltfModel::moves(int node, std::size_t clip) const {
  return std::ranges::any_of(std::array{"translation", "rotation", "scale"}, [&](const char* path) {
    return samplers_.contains({clip, node, path});
  });
}

std::optional<double> GltfModel::field_of_view_of(int node) const {
  const GltfJson camera = file_.element("cameras", node_at(node)["camera"]);
  const double angle = camera["perspective"]["yfov"].number(0);
  return angle > 1e-4 && angle < 3.1 ? std::optional(angle) : std::nullopt;
}

/// Overwrites `channels` if the clip animates that property. Each keyframe has a sample per
/// channel.
void GltfModel::read_channels(std::span<AnimationChannel> channels, std::size_t width, int node,
                              std::string_view path, Clip clip) const {
  if (!clip || channels.empty()) return;
  const auto found = samplers_.find({*clip, node, path});
  if (found == samplers_.end()) return;

  using enum AnimationChannel::Interpolation;
  const GltfJson sampler = file_["animations"].at(*clip)["samplers"].at(found->second);
  const std::string_view interpolation = sampler["interpolation"].text();
  const bool is_cubic = interpolation == "CUBICSPLINE";
  const std::vector<double> times = read_finite_accessor(file_, sampler["input"], 1).numbers;
  const AccessorData values = read_finite_accessor(file_, sampler["output"], width);
  sampler.require(!times.empty() && std::ranges::is_sorted(times) &&
                      values.size() == times.size() * (is_cubic ? 3 : 1) * channels.size(),
                  "an animation's times do not fit its values");
  std::ranges::fill(
      channels,
      AnimationChannel{is_cubic ? kCubic : (interpolation == "STEP" ? kStep : kLinear), times, {}});
  for (std::size_t k = 0; k < values.size(); ++k) {
    std::ranges::copy(values.at(k), channels[k % channels.size()].samples.emplace_back().begin());
  }
}

NodeMotion::Link GltfModel::read_link(int node, Clip clip) const {
  const GltfJson from = node_at(node);
  const auto fill = [&](AnimationChannel& channel, std::size_t width, std::string_view path) {
    AnimationChannel::Sample& rest = channel.samples[0];
    std::ranges::copy(from[path].numbers({rest.begin(), rest.begin() + width}), rest.begin());
    read_channels({&channel, 1}, width, node, path, clip);
  };
  NodeMotion::Link link;
  fill(link.translation, 3, "translation");
  fill(link.rotation, 4, "rotation");
  fill(link.scale, 3, "scale");
  if (from["matrix"])
    link.matrix = affine_from_columns(from["matrix"].numbers(std::vector(16, 0.0)));
  return link;
}

GltfJson GltfModel::mesh_of(int node) const {
  return file_.element("meshes", node_at(node)["mesh"]);
}

std::vector<AnimationChannel> GltfModel::read_morph_weights(int node, std::size_t count,
                                                            Clip clip) const {
  const GltfJson own = node_at(node)["weights"];
  const GltfJson rest = own ? own : mesh_of(node)["weights"];
  std::vector<AnimationChannel> weights(count);
  for (std::size_t k = 0; k < count; ++k) {
    weights[k].samples = {{k < rest.size() ? rest.at(k).number(0) : 0}};
  }
  read_channels(weights, 1, node, "weights", clip);
  return weights;
}

std::size_t GltfModel::count_instances(int node) const {
  const GltfJson attributes = instance_attributes_of(node_at(node));
  for (const char* name : {"TRANSLATION", "ROTATION", "SCALE"}) {
    if (const GltfJson accessor = file_.element("accessors", attributes[name])) {
      return accessor["count"].integer();
    }
  }
  return 1;
}

double GltfModel::count_triangles(int node) const {
  double count = 0;
  for (const GltfJson& primitive : mesh_of(node)["primitives"].items()) {
    count += static_cast<double>(count_primitive_triangles(file_, primitive));
  }
  return count * static_cast<double>(count_instances(node));
}

std::vector<Affine> GltfModel::read_instances(int node) const {
  std::vector<Affine> instances(count_instances(node));
  const auto read = [&](std::string_view name, std::size_t width) {
    const GltfJson index = instance_attributes_of(node_at(node))[name];
    if (!index) return AccessorData();
    AccessorData data = read_finite_accessor(file_, index, width);
    index.require(data.size() == instances.size(), "instances have attributes of unequal lengths");
    return data;
  };
  const AccessorData translations = read("TRANSLATION", 3);
  const AccessorData rotations = read("ROTATION", 4);
  const AccessorData scales = read("SCALE", 3);
  for (std::size_t k = 0; k < instances.size(); ++k) {
    const Quaternion rotation{rotations.vector_at(k),
                              rotations.size() == 0 ? 1 : rotations.at(k)[3]};
    instances[k] = Affine::from(translations.vector_at(k), rotation.normalized(),
                                scales.vector_at(k, Vec3d(1)));
  }
  return instances;
}

std::vector<MeshPrimitive> GltfModel::read_primitives(int node, Clip clip, TextureSet* textures) {
  std::vector<MeshPrimitive> primitives;
  const GltfJson skin = file_.element("skins", node_at(node)["skin"]);
  for (const GltfJson& primitive : mesh_of(node)["primitives"].items()) {
    if (count_primitive_triangles(file_, primitive) == 0) continue;
    std::optional<GltfMaterial> material;
    if (textures != nullptr) material = read_material(file_, primitive, *textures);
    if (material && material->is_hidden) continue;
    MeshPrimitive& added =
        primitives.emplace_back(read_primitive(file_, primitive, skin, material, warnings()));
    added.part.node = node;
    added.part.morph_weights = read_morph_weights(node, added.morph_targets.size(), clip);
  }
  return primitives;
}

}  // namespace shoal::io
