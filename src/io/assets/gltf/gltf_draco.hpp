#pragma once

#include <memory>

#include "io/assets/gltf/gltf_accessor.hpp"

namespace draco {
class Mesh;
}

namespace shoal::io {

/// A primitive that is compressed with KHR_draco_mesh_compression.
class DracoPrimitive {
 public:
  /// `compression` is the extension's object. Throws InputError if the data is damaged.
  DracoPrimitive(const GltfFile& file, const GltfJson& compression);
  ~DracoPrimitive();

  /// Three for each triangle.
  [[nodiscard]] AccessorData indices() const;
  /// The stored values of the attribute that Draco knows by this id.
  [[nodiscard]] AccessorData attribute(const GltfJson& id) const;

 private:
  std::unique_ptr<draco::Mesh> mesh_;
};

}  // namespace shoal::io
