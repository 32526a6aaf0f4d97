#include "render/passes/figure_painter.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/exponential.hpp>

#include "core/geometry/transform.hpp"

namespace shoal::core::render {
namespace {

static_assert(LISTS_PER_FIGURE == Figure::kLevels + 1);

struct PackedPaint {
  uint color;
  vec3 texture_place;
};

/// The per-instance stream, and then the per-vertex one.
std::vector<gpu::Stream> figure_streams() {
  using enum gpu::Attribute;
  return {{{kFloat4, kSigned16x4, kFraction8x4, kFloat}, true}, {{kFraction8x4, kFloat3}}};
}

/// Quantizes the position and octahedrally encodes the normal. vertex_animation.glsl decodes them.
uvec2 pack(const Figure::Vertex& vertex, float extent) {
  vec3 normal = to_glm(vertex.normal);
  normal /= std::max(std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z), 1e-20F);
  const vec2 folded = vec2(normal) - std::min(normal.z, 0.0F) * vec2(std::copysign(1.0F, normal.x),
                                                                     std::copysign(1.0F, normal.y));
  return pack_signed({to_glm(vertex.position) / extent, 0}) |
         uvec2(0, packSnorm4x8(vec4(0, 0, folded)));
}

float extent_of(const Figure& figure) {
  double extent = 1e-6;
  for (const std::vector<Figure::Vertex>& pose : figure.poses) {
    for (const Figure::Vertex& vertex : pose) {
      extent = std::max(extent, greatest_part(abs(to_point(vertex.position))));
    }
  }
  return static_cast<float>(extent);
}

gpu::Image upload_textures(const std::vector<Image>& textures, gpu::Commands& commands) {
  const int side = textures.empty() ? 1 : textures[0].width;
  gpu::Image image(commands.device(), {.width = side,
                                       .height = side,
                                       .layers = std::max(1, static_cast<int>(textures.size())),
                                       .sampling = gpu::Sampling::kLayers});
  auto layer = commands.stage(image).begin();
  for (const Image& texture : textures) layer = std::ranges::copy(texture.rgba, layer).out;
  return image;
}

}  // namespace

FigurePainter::FigurePainter(const Studio& studio, gpu::Commands& commands) : studio_(studio) {
  for (const Figure& figure : studio.scenery.figures) add(figure, commands);
  if (figures_.empty()) return;
  for (uint stage = 0; stage < sort_.size(); ++stage) {
    sort_[stage] = {studio.device, shader("sort.comp"), studio.constants(stage)};
  }
  tallies_ = {studio.device, calls_.size() * SORT_THREADS * sizeof(uint)};
  if (!studio.agents_cast) return;
  shadow_ = studio.pipeline({.vertex = shader("figure_shadow.vert"), .streams = figure_streams()});
}

void FigurePainter::add(const Figure& figure, gpu::Commands& commands) {
  Cast& cast = figures_.emplace_back();
  cast.constants = {static_cast<uint>(figure.paints.size()), static_cast<uint>(figure.poses.size()),
                    extent_of(figure), static_cast<float>(figure.gloss)};
  std::ranges::transform(
      figure.paints, commands.stage<PackedPaint>(cast.paints, figure.paints.size()).begin(),
      [](const Figure::Paint& paint) {
        return PackedPaint{
            packUnorm4x8(vec4(sqrt(to_glm(to_light(paint.color))), paint.tint / 255.0)),
            {paint.u, paint.v, paint.texture}};
      });
  auto packed =
      commands.stage<uvec2>(cast.poses, figure.poses.size() * figure.paints.size()).begin();
  for (const std::vector<Figure::Vertex>& pose : figure.poses) {
    for (const Figure::Vertex& vertex : pose) *packed++ = pack(vertex, cast.constants.extent);
  }

  std::vector<std::uint32_t> indices;
  for (const std::vector<std::uint32_t>& level : figure.levels) {
    calls_.push_back({.indices = static_cast<uint>(level.size()),
                      .first_index = static_cast<uint>(indices.size())});
    indices.insert(indices.end(), level.begin(), level.end());
  }
  calls_.push_back(calls_.back());
  commands.upload(cast.indices, indices);
  cast.textures = upload_textures(figure.textures, commands);

  const uint texturing = figure.textures.empty() ? 0 : 1;
  if (!by_texturing_[texturing]) {
    by_texturing_[texturing] = studio_.pipeline({.vertex = shader("figure.vert"),
                                                 .fragment = shader("figure.frag"),
                                                 .streams = figure_streams()},
                                                texturing);
  }
  cast.pipeline = by_texturing_[texturing];
}

void FigurePainter::prepare(gpu::Commands& commands, Batch& batch) const {
  if (figures_.empty()) return;
  if (batch.calls.size() == 0) commands.upload(batch.calls, calls_);
  if (const std::size_t bytes = batch.count * sizeof(Instance); batch.instances.size() < bytes) {
    batch.instances = {studio_.device, bytes};
  }
  const SortConstants constants{batch.count, static_cast<uint>(calls_.size())};
  commands.push(&constants, sizeof constants);
  commands.bind(BIND_AGENTS, batch.agents);
  commands.bind(BIND_TALLIES, tallies_);
  commands.bind(BIND_CALLS, batch.calls);
  commands.bind(BIND_INSTANCES, batch.instances);
  for (uint stage = 0; stage < sort_.size(); ++stage) {
    commands.use(sort_[stage]);
    commands.dispatch(stage == SORT_PLAN ? 1 : SORT_THREADS / SORT_GROUP);
  }
}

void FigurePainter::draw(gpu::Commands& commands, const Batch& batch, std::size_t figure,
                         uint lists) const {
  const Cast& cast = figures_[figure];
  commands.push(&cast.constants, sizeof cast.constants);
  commands.bind(BIND_POSES, cast.poses);
  commands.bind(BIND_TEXTURES, cast.textures);
  commands.bind_streams({&batch.instances, &cast.paints});
  for (uint list = 0; list < lists; ++list) {
    commands.draw(cast.indices, batch.calls, figure * LISTS_PER_FIGURE + list);
    commands.hasten();
  }
}

void FigurePainter::cast_shadows(gpu::Commands& commands, const Batch& batch) const {
  if (!shadow_) return;
  commands.use(shadow_);
  for (std::size_t k = 0; k < figures_.size(); ++k) draw(commands, batch, k, LISTS_PER_FIGURE);
}

void FigurePainter::paint(gpu::Commands& commands, const Batch& batch) const {
  for (std::size_t k = 0; k < figures_.size(); ++k) {
    commands.use(figures_[k].pipeline);
    if (!studio_.scenery.figures[k].is_two_sided) commands.cull(gpu::Cull::kBack, false);
    draw(commands, batch, k, Figure::kLevels);
  }
}

}  // namespace shoal::core::render
