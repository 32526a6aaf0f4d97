#include "render/passes/backdrop_pass.hpp"

#include <algorithm>
#include <cstring>
#include <glm/gtc/packing.hpp>

#include "render/noise_texture.hpp"

namespace shoal::render {
namespace {

constexpr double kSpecks = 2600;

gpu::Image upload_panorama(gpu::CommandList& commands, const visual::Panorama& sky) {
  gpu::Image image(commands.device(), {.format = gpu::Format::kRgb9e5,
                                       .width = std::max(sky.width, 1),
                                       .height = std::max(sky.height, 1),
                                       .sampling = gpu::Sampling::kPanorama});
  std::uint8_t* texel = commands.stage(image).data();
  for (const Vec3 light : sky.radiance) {
    const std::uint32_t packed = glm::packF3x9_E1x5(to_glm(light));
    std::memcpy(std::exchange(texel, texel + sizeof packed), &packed, sizeof packed);
  }
  return image;
}

}  // namespace

BackdropPass::BackdropPass(const RenderContext& context, gpu::CommandList& commands,
                           float line_width)
    : context_(context),
      background_(context.pipeline({.vertex = shader("backdrop.vert"),
                                    .fragment = shader("backdrop.frag"),
                                    .depth = gpu::DepthMode::kTest})),
      noise_(context.device,
             {gpu::Format::kRgba8Unorm, NOISE_SIZE, NOISE_SIZE, 1, 1, gpu::Sampling::kRepeat}),
      panorama_(context.assets.sky ? upload_panorama(commands, *context.assets.sky)
                                   : upload_panorama(commands, {})) {
  make_noise_texture(commands.stage(noise_), context.workers);
  if (context.assets.look.specks > 0) {
    specks_ = context.pipeline({.vertex = shader("speck.vert"),
                                .fragment = shader("dot.frag"),
                                .topology = gpu::Topology::kPoints,
                                .depth = gpu::DepthMode::kTest,
                                .blends = true},
                               DOTS_DISCS, Layer::kAgents);
  }
  if (!context.assets.look.has_edges) return;
  edges_ = context.line_pipeline(1.25F * line_width, true);
  upload_edges(commands);
}

void BackdropPass::upload_edges(gpu::CommandList& commands) {
  const World& world = context_.model.world;
  const unsigned corners = 1U << static_cast<unsigned>(world.dimensions);
  std::vector<LineVertex> vertices;
  std::vector<std::uint32_t> indices;
  for (unsigned corner = 0; corner < corners; ++corner) {
    vertices.push_back({to_glm(Aabb{world.low, world.high}.corner(corner)), 0.7F});
    for (unsigned axis = 1; axis < corners; axis *= 2) {
      if ((corner & axis) == 0)
        indices.insert(indices.end(), {corner, corner | axis, kPrimitiveRestart});
    }
  }
  commands.upload(edge_vertices_, vertices);
  commands.upload(edge_indices_, indices);
  edge_index_count_ = indices.size();
}

void BackdropPass::bind(gpu::CommandList& commands) const {
  commands.bind(BIND_NOISE, noise_);
  commands.bind(BIND_PANORAMA, panorama_);
}

void BackdropPass::draw_background(gpu::CommandList& commands) const {
  commands.bind_pipeline(background_);
  commands.draw({0, 3});
}

void BackdropPass::draw_foreground(gpu::CommandList& commands) const {
  if (specks_) {
    commands.bind_pipeline(specks_);
    commands.draw({0, static_cast<std::size_t>(kSpecks * context_.assets.look.specks)});
  }
  if (!edges_) return;
  const vec4 color =
      context_.assets.look.style == Style::kDark ? vec4(0.22, 0.27, 0.36, 1) : vec4(1);
  commands.bind_pipeline(edges_);
  commands.bind_vertex_buffers({&edge_vertices_});
  commands.push_constants(&color, sizeof color);
  commands.draw(edge_indices_, {.indices = edge_index_count_});
}

}  // namespace shoal::render
