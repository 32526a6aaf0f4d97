#pragma once

#include <map>
#include <tuple>

#include "io/assets/gltf/gltf_file.hpp"
#include "io/assets/model_file.hpp"

namespace shoal::io {

/// The nodes, meshes and animations of a glTF or GLB file, as the glTF 2.0 specification defines
/// them.
class GltfModel final : public ModelFile {
 public:
  explicit GltfModel(const std::filesystem::path& file);

  [[nodiscard]] std::vector<std::string> clip_names() const override;
  [[nodiscard]] NodeMotion::Link read_link(int node, Clip clip) const override;
  [[nodiscard]] double count_triangles(int node) const override;
  [[nodiscard]] std::vector<Affine> read_instances(int node) const override;
  std::vector<MeshPrimitive> read_primitives(int node, Clip clip, TextureSet* textures) override;

  /// Whether the clip animates the node's own transform.
  [[nodiscard]] bool moves(int node, std::size_t clip) const;
  /// Vertical, in radians. Empty unless the node is a perspective camera.
  [[nodiscard]] std::optional<double> field_of_view_of(int node) const;

 private:
  void read_nodes();
  void index_channels();
  [[nodiscard]] GltfJson node_at(int node) const { return file_["nodes"].at(node); }
  [[nodiscard]] GltfJson mesh_of(int node) const;
  [[nodiscard]] std::size_t count_instances(int node) const;
  void read_channels(std::span<AnimationChannel> channels, std::size_t width, int node,
                     std::string_view path, Clip clip) const;
  [[nodiscard]] std::vector<AnimationChannel> read_morph_weights(int node, std::size_t count,
                                                                 Clip clip) const;

  GltfFile file_;
  /// The index of the sampler that animates each clip, node and property.
  std::map<std::tuple<std::size_t, int, std::string_view>, std::size_t> samplers_;
};

}  // namespace shoal::io
