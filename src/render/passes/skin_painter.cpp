#include "render/passes/skin_painter.hpp"

#include <algorithm>

namespace shoal::core::render {
namespace {

struct Vertex {
  vec3 position;
  uvec2 normal;  ///< w is the ambient visibility
  uint paint;    ///< sRGB, with the gloss in alpha
  vec3 velocity;
};

/// The pass is split after each draw, so that a software driver can overlap binning and shading.
constexpr std::size_t kFacesInACall = 16384;

gpu::Stream skin_stream() {
  using enum gpu::Attribute;
  return {{kFloat3, kSigned16x4, kFraction8x4, kFloat3}};
}

}  // namespace

SkinPainter::SkinPainter(const Studio& studio) : studio_(studio) {
  if (!studio.scenery.has_skins) return;
  pipeline_ = studio.pipeline(
      {.vertex = shader("skin.vert"), .fragment = shader("skin.frag"), .streams = {skin_stream()}});
  if (!studio.skins_cast) return;
  shadow_ = studio.pipeline({.vertex = shader("skin_shadow.vert"), .streams = {skin_stream()}});
}

void SkinPainter::prepare(gpu::Commands& commands, std::span<const Skin> skins) {
  calls_.clear();
  std::size_t vertex_count = 0;
  std::size_t face_count = 0;
  for (const Skin& skin : skins) {
    for (std::size_t first = 0; first < skin.faces.size(); first += kFacesInACall) {
      const std::size_t faces = std::min(kFacesInACall, skin.faces.size() - first);
      calls_.push_back({.indices = static_cast<uint>(3 * faces),
                        .first_index = static_cast<uint>(3 * (face_count + first)),
                        .first_vertex = static_cast<std::int32_t>(vertex_count)});
    }
    vertex_count += skin.vertices.size();
    face_count += skin.faces.size();
  }
  if (calls_.empty()) return;

  openness_.survey(skins, studio_.workers);
  auto vertices = commands.stage<Vertex>(vertices_, vertex_count).begin();
  auto faces = commands.stage<Skin::Face>(indices_, face_count).begin();
  for (const Skin& skin : skins) {
    const uint gloss = glm::packUnorm4x8(vec4(0, 0, 0, skin.plan->gloss));
    studio_.workers.for_each(skin.vertices.size(), kLightGrain, [&](std::size_t k) {
      const Skin::Vertex& vertex = skin.vertices[k];
      const auto [red, green, blue] = vertex.color;
      vertices[k] = {.position = to_glm(vertex.position),
                     .normal = pack_signed({to_glm(vertex.normal), openness_.at(vertex)}),
                     .paint = red | uint{green} << 8U | uint{blue} << 16U | gloss,
                     .velocity = to_glm(vertex.velocity)};
    });
    vertices += std::ssize(skin.vertices);
    faces = std::ranges::copy(skin.faces, faces).out;
  }
}

void SkinPainter::draw(gpu::Commands& commands) const {
  commands.bind_streams({&vertices_});
  for (const gpu::DrawCall& call : calls_) {
    commands.draw(indices_, call);
    commands.hasten();
  }
}

void SkinPainter::cast_shadows(gpu::Commands& commands) const {
  if (calls_.empty() || !shadow_) return;
  commands.use(shadow_);
  draw(commands);
}

void SkinPainter::paint(gpu::Commands& commands) const {
  if (calls_.empty()) return;
  commands.use(pipeline_);
  commands.cull(gpu::Cull::kBack, false);
  draw(commands);
}

}  // namespace shoal::core::render
