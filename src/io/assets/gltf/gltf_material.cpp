#include "io/assets/gltf/gltf_material.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace shoal::io {
namespace {

/// Roughness maps are not read; this constant stands in for them.
constexpr double kAssumedRoughness = 0.6;

/// Base color and gloss, from either the metallic-roughness or the specular-glossiness model.
struct BaseColor {
  GltfJson factor;
  GltfJson texture;
  double gloss;
};

BaseColor base_color_of(const GltfJson& material) {
  if (const GltfJson pbr = material.extension("KHR_materials_pbrSpecularGlossiness")) {
    const double mapped = pbr["specularGlossinessTexture"] ? 1 - kAssumedRoughness : 1;
    return {pbr["diffuseFactor"], pbr["diffuseTexture"],
            mapped * pbr["glossinessFactor"].number(1)};
  }
  const GltfJson pbr = material["pbrMetallicRoughness"];
  const double mapped = pbr["metallicRoughnessTexture"] ? kAssumedRoughness : 1;
  return {pbr["baseColorFactor"], pbr["baseColorTexture"],
          1 - mapped * pbr["roughnessFactor"].number(1)};
}

/// KHR_texture_transform. Because v points down the image, the rotation is clockwise in (u, v).
Affine uv_transform_of(const GltfJson& transform) {
  const std::vector<double> offset = transform["offset"].numbers({0, 0});
  const std::vector<double> scale = transform["scale"].numbers({1, 1});
  const double half = transform["rotation"].number(0) / 2;
  return Affine::from({offset[0], offset[1], 0}, {{0, 0, -std::sin(half)}, std::cos(half)},
                      {scale[0], scale[1], 1});
}

/// The texture alpha below which fragments are discarded. Blended materials are drawn opaque unless
/// nearly invisible, so that a jellyfish does not vanish.
double alpha_cutoff_of(const GltfJson& material, double alpha) {
  const std::string_view mode = material["alphaMode"].text();
  if (mode == "MASK") return material["alphaCutoff"].number(0.5) / std::max(alpha, 1e-9);
  if (mode == "BLEND") return alpha < 0.05 ? HUGE_VAL : 0.5;
  return 0;
}

/// The index of a texture's image. KTX2 comes last, as it is only there to be refused by name.
GltfJson source_of(const GltfJson& texture) {
  if (GltfJson webp = texture.extension("EXT_texture_webp")["source"]) return webp;
  if (GltfJson plain = texture["source"]) return plain;
  return texture.extension("KHR_texture_basisu")["source"];
}

int add_texture(const GltfFile& file, const GltfJson& texture, double cutoff,
                TextureSet& textures) {
  const GltfJson source = source_of(texture);
  const GltfJson image = file.element("images", source);
  if (!image) return -1;
  const GltfJson uri = image["uri"];
  if (uri && !uri.text().starts_with("data:")) {
    return textures.add_file(percent_decode(uri.text()), cutoff);
  }
  std::string name = fmt::format("image {}", source.integer());
  if (image["name"]) name += fmt::format(" ({})", image["name"].text());
  return textures.add(name, cutoff, [&] {
    return uri ? decode_data_uri(uri) : std::string(file.view_bytes(image["bufferView"]));
  });
}

}  // namespace

GltfMaterial read_material(const GltfFile& file, const GltfJson& primitive, TextureSet& textures) {
  const GltfJson material = file.element("materials", primitive["material"]);
  if (!material) return {};
  const BaseColor base = base_color_of(material);
  // Some exporters leave out the alpha.
  std::array<double, 4> factor = {1, 1, 1, 1};
  for (std::size_t k = 0; k < std::min(base.factor.size(), factor.size()); ++k) {
    factor[k] = base.factor.at(k).number(1);
  }
  const double cutoff = alpha_cutoff_of(material, factor[3]);
  if (cutoff > 1) return {.is_hidden = true};

  const GltfJson transform = base.texture.extension("KHR_texture_transform");
  return {.color = {factor[0], factor[1], factor[2]},
          .texture =
              add_texture(file, file.element("textures", base.texture["index"]), cutoff, textures),
          .uv_set = transform["texCoord"].integer(base.texture["texCoord"].integer(0)),
          .uv_transform = uv_transform_of(transform),
          .gloss = std::clamp(base.gloss, 0.0, 1.0)};
}

}  // namespace shoal::io
