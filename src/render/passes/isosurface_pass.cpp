#include "render/passes/isosurface_pass.hpp"

#include <algorithm>

namespace shoal::render {
namespace {

struct Vertex {
  vec3 position;
  uvec2 normal;  ///< w is the ambient visibility
  uint color;    ///< sRGB, with the gloss in alpha
  vec3 velocity;
};

/// The pass is split after each draw, so that a software driver can overlap binning and shading.
constexpr std::size_t kFacesPerDraw = 16384;

gpu::VertexStream isosurface_stream() {
  using enum gpu::VertexFormat;
  return {{kFloat3, kSnorm16x4, kUnorm8x4, kFloat3}};
}

}  // namespace

IsosurfacePass::IsosurfacePass(const RenderContext& context) : context_(context) {
  if (!context.assets.has_isosurfaces) return;
  pipeline_ = context.pipeline({.vertex = shader("isosurface.vert"),
                                .fragment = shader("isosurface.frag"),
                                .streams = {isosurface_stream()}});
  if (!context.isosurface_shadows) return;
  shadow_ = context.pipeline(
      {.vertex = shader("isosurface_shadow.vert"), .streams = {isosurface_stream()}});
}

void IsosurfacePass::prepare(gpu::CommandList& commands,
                             std::span<const visual::Isosurface> isosurfaces) {
  calls_.clear();
  std::size_t vertex_count = 0;
  std::size_t face_count = 0;
  for (const visual::Isosurface& isosurface : isosurfaces) {
    for (std::size_t first = 0; first < isosurface.faces.size(); first += kFacesPerDraw) {
      const std::size_t faces = std::min(kFacesPerDraw, isosurface.faces.size() - first);
      calls_.push_back({.indices = static_cast<uint>(3 * faces),
                        .first_index = static_cast<uint>(3 * (face_count + first)),
                        .first_vertex = static_cast<std::int32_t>(vertex_count)});
    }
    vertex_count += isosurface.vertices.size();
    face_count += isosurface.faces.size();
  }
  if (calls_.empty()) return;

  occlusion_.build(isosurfaces, context_.workers);
  auto vertices = commands.stage<Vertex>(vertices_, vertex_count).begin();
  auto faces = commands.stage<visual::Isosurface::Face>(indices_, face_count).begin();
  for (const visual::Isosurface& isosurface : isosurfaces) {
    const uint gloss = glm::packUnorm4x8(vec4(0, 0, 0, isosurface.config->gloss));
    context_.workers.for_each(isosurface.vertices.size(), kLightGrain, [&](std::size_t k) {
      const visual::Isosurface::Vertex& vertex = isosurface.vertices[k];
      const auto [red, green, blue] = vertex.color;
      vertices[k] = {.position = to_glm(vertex.position),
                     .normal = pack_snorm16({to_glm(vertex.normal), occlusion_.visibility(vertex)}),
                     .color = red | uint{green} << 8U | uint{blue} << 16U | gloss,
                     .velocity = to_glm(vertex.velocity)};
    });
    vertices += std::ssize(isosurface.vertices);
    faces = std::ranges::copy(isosurface.faces, faces).out;
  }
}

void IsosurfacePass::draw_all(gpu::CommandList& commands) const {
  commands.bind_vertex_buffers({&vertices_});
  for (const gpu::DrawCall& call : calls_) {
    commands.draw(indices_, call);
    commands.split_pass();
  }
}

void IsosurfacePass::draw_shadows(gpu::CommandList& commands) const {
  if (calls_.empty() || !shadow_) return;
  commands.bind_pipeline(shadow_);
  draw_all(commands);
}

void IsosurfacePass::draw(gpu::CommandList& commands) const {
  if (calls_.empty()) return;
  commands.bind_pipeline(pipeline_);
  commands.set_cull_mode(gpu::CullMode::kBack, false);
  draw_all(commands);
}

}  // namespace shoal::render
