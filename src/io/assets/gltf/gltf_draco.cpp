#include "io/assets/gltf/gltf_draco.hpp"

#include <draco/compression/decode.h>

#include "core/base/number_type.hpp"

namespace shoal::io {

DracoPrimitive::DracoPrimitive(const GltfFile& file, const GltfJson& compression) {
  const std::string_view bytes = file.view_bytes(compression["bufferView"]);
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  draco::StatusOr<std::unique_ptr<draco::Mesh>> decoded =
      draco::Decoder().DecodeMeshFromBuffer(&buffer);
  compression.require(decoded.ok(), "its Draco data is damaged");
  mesh_ = std::move(decoded).value();
}

DracoPrimitive::~DracoPrimitive() = default;

AccessorData DracoPrimitive::indices() const {
  AccessorData data;
  for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh_->face(face))
      data.numbers.push_back(corner.value());
  }
  return data;
}

AccessorData DracoPrimitive::attribute(const GltfJson& id) const {
  const draco::PointAttribute* attribute = mesh_->GetAttributeByUniqueId(id.integer());
  id.require(attribute != nullptr && attribute->num_components() > 0,
             "its Draco data lacks an attribute");
  // Draco's own conversion would normalize by its flag, where the accessor's is the one that
  // counts.
  const draco::DataType stored = attribute->data_type();
  NumberType type{NumberType::kUnsigned, static_cast<std::size_t>(draco::DataTypeLength(stored))};
  if (stored == draco::DT_INT8 || stored == draco::DT_INT16) type.kind = NumberType::kSigned;
  if (!draco::IsDataTypeIntegral(stored)) type.kind = NumberType::kFloat;

  AccessorData data{.width = static_cast<std::size_t>(attribute->num_components())};
  for (draco::PointIndex point(0); point < mesh_->num_points(); ++point) {
    const draco::AttributeValueIndex value = attribute->mapped_index(point);
    id.require(value.value() < attribute->size(), "its Draco data is damaged");
    const auto* bytes = reinterpret_cast<const char*>(attribute->GetAddress(value));
    for (std::size_t k = 0; k < data.width; ++k) {
      data.numbers.push_back(type.read({bytes + k * type.size, type.size}));
    }
  }
  return data;
}

}  // namespace shoal::io
