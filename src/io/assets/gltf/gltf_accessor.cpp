#include "io/assets/gltf/gltf_accessor.hpp"

#include <algorithm>

#include "core/base/memory.hpp"
#include "core/base/number_type.hpp"

namespace shoal::io {
namespace {

NumberType component_type_of(const GltfJson& holder) {
  using enum NumberType::Kind;
  static const std::map<std::size_t, NumberType> types = {
      {5120, {kSigned, 1}},   {5121, {kUnsigned, 1}}, {5122, {kSigned, 2}},
      {5123, {kUnsigned, 2}}, {5125, {kUnsigned, 4}}, {5126, {kFloat, 4}}};
  const auto type = types.find(holder["componentType"].integer());
  holder.require(type != types.end(), "an accessor has an unknown component type");
  return type->second;
}

std::size_t width_of(const GltfJson& accessor) {
  static const std::map<std::string_view, std::size_t> widths = {
      {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
  const auto width = widths.find(accessor["type"].text());
  accessor.require(width != widths.end(), "an accessor has the wrong shape");
  return width->second;
}

/// Reads `count` elements from the `bufferView` and `byteOffset` of `range`. They are zeros if it
/// has no view.
AccessorData unpack(const GltfFile& file, const GltfJson& range, NumberType type, std::size_t count,
                    std::size_t width) {
  const GltfJson view = file.element("bufferViews", range["bufferView"]);
  const std::string_view bytes = view ? file.view_bytes(range["bufferView"]) : "";
  const std::size_t offset = range["byteOffset"].integer(0);
  const std::size_t size = width * type.size;
  const std::size_t stride = std::max(view["byteStride"].integer(0), size);
  range.require(
      !view || count == 0 ||
          (offset + size <= bytes.size() && count - 1 <= (bytes.size() - offset - size) / stride),
      "an accessor runs past its data");
  require_memory(static_cast<double>(count * width * sizeof(double)), file.name(), "an accessor",
                 "simplify the model");
  AccessorData data{std::vector<double>(count * width), width};
  for (std::size_t i = 0; view && i < count; ++i) {
    for (std::size_t k = 0; k < width; ++k) {
      data.numbers[i * width + k] = type.read(bytes.substr(offset + i * stride + k * type.size));
    }
  }
  return data;
}

void apply_sparse_values(const GltfFile& file, const GltfJson& accessor, AccessorData& data) {
  const GltfJson sparse = accessor["sparse"];
  const std::size_t count = sparse["count"].integer(0);
  if (count == 0) return;
  accessor.require(count <= data.size(), "a sparse accessor is too long");
  const AccessorData indices =
      unpack(file, sparse["indices"], component_type_of(sparse["indices"]), count, 1);
  const AccessorData values =
      unpack(file, sparse["values"], component_type_of(accessor), count, data.width);
  for (std::size_t k = 0; k < count; ++k) {
    const double index = indices.numbers[k];
    accessor.require(index >= 0 && index < data.size(), "a sparse accessor runs past its end");
    std::ranges::copy(values.at(k), &data.numbers[static_cast<std::size_t>(index) * data.width]);
  }
}

}  // namespace

Vec3d AccessorData::vector_at(std::size_t index, Vec3d fallback) const {
  if (numbers.empty()) return fallback;
  for (int k = 0; k < 3 && k < static_cast<int>(width); ++k) fallback[k] = at(index)[k];
  return fallback;
}

void normalize_integers(const GltfJson& accessor, AccessorData& data) {
  const NumberType type = component_type_of(accessor);
  if (!accessor["normalized"].flag() || type.kind == NumberType::kFloat) return;
  const double largest = std::ldexp(type.kind == NumberType::kSigned ? 0.5 : 1, 8 * type.size) - 1;
  for (double& number : data.numbers) number = std::max(number / largest, -1.0);
}

AccessorData read_accessor(const GltfFile& file, const GltfJson& index) {
  const GltfJson accessor = file["accessors"].at(index.integer());
  AccessorData data = unpack(file, accessor, component_type_of(accessor),
                             accessor["count"].integer(), width_of(accessor));
  apply_sparse_values(file, accessor, data);
  normalize_integers(accessor, data);
  return data;
}

AccessorData read_finite_accessor(const GltfFile& file, const GltfJson& index, std::size_t width) {
  AccessorData data = read_accessor(file, index);
  index.require(data.width == width, "an accessor has the wrong shape");
  index.require(std::ranges::all_of(data.numbers, is_usable_number),
                "it has a number that is not finite");
  return data;
}

Affine affine_from_columns(std::span<const double> matrix) {
  const auto column = [&](int k) {
    return Vec3d(matrix[4 * k], matrix[4 * k + 1], matrix[4 * k + 2]);
  };
  return {{column(0), column(1), column(2)}, column(3)};
}

}  // namespace shoal::io
