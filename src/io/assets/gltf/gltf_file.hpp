#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "core/model/node_motion.hpp"
#include "io/assets/gltf/gltf_library.hpp"

namespace shoal::io {

/// A parsed glTF or GLB file. TinyGLTF validates few indices and offsets, so follow them through
/// these accessors, which throw InputError for a damaged file.
class GltfFile {
 public:
  explicit GltfFile(const std::filesystem::path& file);

  [[nodiscard]] const tinygltf::Model& model() const { return model_; }
  [[nodiscard]] const std::string& name() const { return name_; }

  void require(bool ok, std::string_view reason) const;
  [[nodiscard]] double checked(double number) const;

  template <class Item>
  [[nodiscard]] const Item& at(const std::vector<Item>& items, double index) const {
    require(index >= 0 && index < std::ssize(items), "it refers to data that is not there");
    return items[static_cast<std::size_t>(index)];
  }

  [[nodiscard]] std::string_view view_bytes(int view) const;
  /// An accessor's elements, flattened. Each must have `width` components.
  [[nodiscard]] std::vector<double> read_accessor(int accessor, int width) const;

  /// -1 for a root.
  [[nodiscard]] int parent_of(int node) const { return at(parents_, node); }
  /// A node's local transform channels in `clip`, or its rest transform if `clip` is null.
  [[nodiscard]] NodeMotion::Link read_node_motion(int node, const tinygltf::Animation* clip) const;
  /// The weights of a node's first `count` morph targets, each in the x of a channel.
  [[nodiscard]] std::vector<AnimationChannel> read_morph_weights(
      int node, std::size_t count, const tinygltf::Animation* clip) const;

 private:
  void load(const std::filesystem::path& file);
  void find_parents();
  void unpack(std::span<double> numbers, int view, std::size_t offset, int type, int width,
              bool normalized) const;
  void read_channels(std::span<AnimationChannel> channels, int width, int node,
                     std::string_view path, const tinygltf::Animation* clip) const;

  std::string name_;
  tinygltf::Model model_;
  std::vector<int> parents_;
};

/// Converts a column-major 4 × 4 matrix.
Affine affine_from_columns(std::span<const double> matrix);

}  // namespace shoal::io
