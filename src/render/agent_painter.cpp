#include "render/agent_painter.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

namespace shoal::core::render {
namespace {

Point color_at(const Figure& figure, const Figure::Paint& paint) {
  if (paint.texture < 0) return to_light(paint.color);
  const Image& texture = figure.textures[paint.texture];
  const auto texel = [&](float place) {
    return std::min(
        static_cast<int>((place - std::floor(place)) * static_cast<float>(texture.width)),
        texture.width - 1);
  };
  const std::uint8_t* rgba = &texture.rgba[4 * (texel(paint.v) * texture.width + texel(paint.u))];
  return to_light(paint.color) * to_light(Color{rgba[0], rgba[1], rgba[2]});
}

/// A speck has the figure's mean colour, and covers as much as it does on average. For a convex
/// body that is a quarter of its surface (Cauchy).
SpeciesLook look_from_afar(const Figure& figure) {
  const std::vector<std::uint32_t>& indices = figure.levels[0];
  double area = 1e-30;
  double tint = 0;
  Point own;
  for (std::size_t k = 0; k < indices.size(); k += 3) {
    const auto corner = [&](int c) { return to_point(figure.poses[0][indices[k + c]].position); };
    const double part = length(cross(corner(1) - corner(0), corner(2) - corner(0))) / 2;
    const Figure::Paint& paint = figure.paints[indices[k]];
    area += part;
    tint += part * paint.tint / 255;
    own = own + (part * (1 - paint.tint / 255.0)) * color_at(figure, paint);
  }
  double radius = 0;
  for (const std::vector<Figure::Vertex>& pose : figure.poses) {
    for (const Figure::Vertex& vertex : pose)
      radius = std::max(radius, length(to_point(vertex.position)));
  }
  return {
      .speck_paint = to_glm((1 / area) * own),
      .speck_tint = static_cast<float>(tint / area),
      .speck_radius = static_cast<float>(std::min(std::sqrt(area / 3 / std::numbers::pi), radius)),
      .bounding_radius = static_cast<float>(radius)};
}

}  // namespace

AgentPainter::AgentPainter(const Studio& studio, gpu::Commands& commands)
    : studio_(studio), motion_(studio.model), figures_(studio, commands) {
  std::vector<SpeciesLook> from_afar(studio.scenery.figures.size());
  std::ranges::transform(studio.scenery.figures, from_afar.begin(), look_from_afar);
  std::vector<SpeciesLook> looks;
  for (const auto [figure, recolors] : studio.scenery.costumes) {
    SpeciesLook look = figure < 0 ? SpeciesLook() : from_afar[figure];
    look.color = to_glm(to_light(studio.model.species[looks.size()].color));
    look.figure = figure;
    look.recolors = recolors ? 1 : 0;
    looks.push_back(look);
  }
  commands.upload(species_, looks);

  using enum gpu::Attribute;
  gpu::Drawing points{.vertex = shader("dot.vert"),
                      .fragment = shader("dot.frag"),
                      .streams = {{{kFloat4, kFloat3, kUint, kSigned16x4, kFloat, kUint}}},
                      .topology = gpu::Topology::kPoints};
  const bool has_dots = std::ranges::count(looks, -1, &SpeciesLook::figure) > 0;
  const bool has_balls = has_dots && !studio.is_flat;
  if (has_balls) cores_ = studio.pipeline(points, DOTS_CORES);
  points.depth = studio.is_flat ? gpu::Depth::kIgnore : gpu::Depth::kTest;
  points.blends = true;
  if (has_balls) balls_ = studio.pipeline(points, DOTS_BALLS);
  discs_ = studio.pipeline(points, DOTS_DISCS);
}

void AgentPainter::prepare(gpu::Commands& commands, const Frame& frame, const View& view) {
  std::atomic<bool> has_large_dots = false;
  batches_.resize((frame.size() + Batch::kMostAgents - 1) / Batch::kMostAgents);
  std::size_t first = 0;
  for (Batch& batch : batches_) {
    batch.count = std::min(frame.size() - first, Batch::kMostAgents);
    const std::span<Agent> agents = commands.stage<Agent>(batch.agents, batch.count);
    studio_.workers.for_each(batch.count, kLightGrain, [&](std::size_t k) {
      const std::size_t i = first + k;
      const Species& species = studio_.model.species[frame.species[i]];
      const double radius = species.radius.low == species.radius.high
                                ? species.radius.low
                                : motion_.traits(frame.species[i], frame.id[i]).radius;
      Agent agent{.position = to_glm(frame.position[i]),
                  .size = static_cast<float>(species.length > 0 ? species.length : 2 * radius),
                  .velocity = to_glm(frame.velocity[i]),
                  .species = frame.species[i]};
      if (!frame.phase.empty()) {
        agent.orientation = pack_signed({to_glm(frame.orientation[i]), frame.orientation[i].w});
        agent.phase = frame.phase[i];
      }
      agents[k] = agent;
      const float depth = dot(agent.position - view.eye, view.forward);
      if (species.figure == FigureKind::kDot && agent.size * view.focal > 2 * LEAST_CORE * depth &&
          depth > 0 && !has_large_dots) {
        has_large_dots = true;
      }
    });
    figures_.prepare(commands, batch);
    first += batch.count;
  }
  has_large_dots_ = has_large_dots && !studio_.is_flat;
}

void AgentPainter::draw_points(gpu::Commands& commands, const gpu::Pipeline& pipeline) const {
  commands.use(pipeline);
  for (const Batch& batch : batches_) {
    commands.bind_streams({&batch.agents});
    const std::size_t run = std::max<std::size_t>(8192, batch.count / 16);
    for (std::size_t first = 0; first < batch.count; first += run) {
      commands.draw(std::min(run, batch.count - first), first);
      commands.hasten();
    }
  }
}

void AgentPainter::cast_shadows(gpu::Commands& commands) const {
  for (const Batch& batch : batches_) figures_.cast_shadows(commands, batch);
}

void AgentPainter::paint_solids(gpu::Commands& commands) const {
  for (const Batch& batch : batches_) figures_.paint(commands, batch);
  if (has_large_dots_) draw_points(commands, cores_);
}

void AgentPainter::paint_dots(gpu::Commands& commands) const {
  draw_points(commands, has_large_dots_ ? balls_ : discs_);
}

}  // namespace shoal::core::render
