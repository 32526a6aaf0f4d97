#include "io/assets/gltf/gltf_material.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "io/assets/images/image_file.hpp"
#include "platform/input_file.hpp"

namespace shoal::io {
namespace {

using Json = tinygltf::Value;

/// Roughness maps are not read; this constant stands in for them.
constexpr double kAssumedRoughness = 0.6;

/// These return null, or the fallback, if the value is missing or has the wrong type.
const Json& member(const Json& object, const char* key) {
  static const Json null;
  return object.Has(key) ? object.Get(key) : null;
}

double number_or(const Json& value, double fallback) {
  return value.IsNumber() ? std::clamp(value.GetNumberAsDouble(), -1e9, 1e9) : fallback;
}

std::vector<double> numbers_or(const Json& array, std::vector<double> fallback) {
  for (int k = 0; k < std::ssize(fallback) && array.ArrayLen() == fallback.size(); ++k) {
    fallback[k] = number_or(array.Get(k), fallback[k]);
  }
  return fallback;
}

/// Base color and gloss, from either the metallic-roughness or the specular-glossiness model.
struct BaseColor {
  std::vector<double> factor;
  int texture;
  int uv_set;
  Json extensions;  ///< of the texture
  double gloss;
};

BaseColor base_color_of(const tinygltf::Material& material) {
  const auto legacy = material.extensions.find("KHR_materials_pbrSpecularGlossiness");
  if (legacy == material.extensions.end()) {
    const tinygltf::PbrMetallicRoughness& pbr = material.pbrMetallicRoughness;
    const tinygltf::TextureInfo& texture = pbr.baseColorTexture;
    const double mapped = pbr.metallicRoughnessTexture.index < 0 ? 1 : kAssumedRoughness;
    return {pbr.baseColorFactor, texture.index, texture.texCoord, Json(texture.extensions),
            1 - mapped * pbr.roughnessFactor};
  }
  const Json& pbr = legacy->second;
  const Json& texture = member(pbr, "diffuseTexture");
  const double mapped = pbr.Has("specularGlossinessTexture") ? 1 - kAssumedRoughness : 1;
  return {numbers_or(member(pbr, "diffuseFactor"), {1, 1, 1, 1}),
          static_cast<int>(number_or(member(texture, "index"), -1)),
          static_cast<int>(number_or(member(texture, "texCoord"), 0)),
          member(texture, "extensions"), mapped * number_or(member(pbr, "glossinessFactor"), 1)};
}

/// KHR_texture_transform. Because v points down the image, the rotation is clockwise in (u, v).
Affine uv_transform_of(const Json& transform) {
  const std::vector<double> offset = numbers_or(member(transform, "offset"), {0, 0});
  const std::vector<double> scale = numbers_or(member(transform, "scale"), {1, 1});
  const double half = number_or(member(transform, "rotation"), 0) / 2;
  return Affine::from({offset[0], offset[1], 0}, {{0, 0, -std::sin(half)}, std::cos(half)},
                      {scale[0], scale[1], 1});
}

/// The texture alpha below which fragments are discarded. Blended materials are drawn opaque unless
/// nearly invisible, so that a jellyfish does not vanish.
double alpha_cutoff_of(const tinygltf::Material& material, double alpha) {
  if (material.alphaMode == "MASK") return material.alphaCutoff / std::max(alpha, 1e-9);
  if (material.alphaMode == "BLEND") return alpha < 0.05 ? HUGE_VAL : 0.5;
  return 0;
}

int add_texture(const GltfFile& file, int texture, double cutoff, visual::Rig& rig) {
  const int index = file.at(file.model().textures, texture).source;
  const tinygltf::Image* image = index < 0 ? nullptr : &file.at(file.model().images, index);
  // TinyGLTF leaves a data URI undecoded if its MIME type is unknown.
  if (image == nullptr || image->uri.starts_with("data:")) {
    refuse(file.name(), "texture {} is not PNG or JPEG; export it with one of those", texture);
  }
  if (!image->uri.empty()) {
    const auto path = std::filesystem::path(file.name()).parent_path() / percent_decode(image->uri);
    return rig.add_texture(path.string(), cutoff,
                           [&] { return platform::read_bytes(path, kMaxImageFileBytes); });
  }
  const std::string name =
      fmt::format("image {}{}", index, image->name.empty() ? "" : " (" + image->name + ")");
  const std::string_view bytes =
      image->bufferView >= 0 ? file.view_bytes(image->bufferView)
                             : std::string_view(reinterpret_cast<const char*>(image->image.data()),
                                                image->image.size());
  return rig.add_texture(name, cutoff, [&] { return std::string(bytes); });
}

}  // namespace

GltfMaterial read_material(const GltfFile& file, int index, visual::Rig& rig) {
  if (index < 0) return {};
  const tinygltf::Material& material = file.at(file.model().materials, index);
  BaseColor base = base_color_of(material);
  base.factor.resize(4, 1);
  const double cutoff = alpha_cutoff_of(material, base.factor[3]);
  if (cutoff > 1) return {.is_hidden = true};

  const Json& transform = member(base.extensions, "KHR_texture_transform");
  return {.color = {base.factor[0], base.factor[1], base.factor[2]},
          .texture = base.texture < 0 ? -1 : add_texture(file, base.texture, cutoff, rig),
          .uv_set = static_cast<int>(number_or(member(transform, "texCoord"), base.uv_set)),
          .uv_transform = uv_transform_of(transform),
          .gloss = std::clamp(base.gloss, 0.0, 1.0)};
}

}  // namespace shoal::io
