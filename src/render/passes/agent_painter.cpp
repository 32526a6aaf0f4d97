#include "render/passes/agent_painter.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <mutex>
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

/// A mesh's projected area along each of its axes, averaged over its animation cycle. Other
/// directions are interpolated as for an ellipsoid. Normalized so that the mean over all directions
/// is about 1.
Point profile_of(const Figure& figure) {
  const std::vector<std::uint32_t>& indices = figure.levels[0];
  const std::size_t stride = std::max<std::size_t>(figure.poses.size() / 8, 1);
  Point cover(1e-30, 1e-30, 1e-30);
  for (std::size_t pose = 0; pose < figure.poses.size(); pose += stride) {
    for (std::size_t k = 0; k < indices.size(); k += 3) {
      const auto corner = [&](int c) {
        return to_point(figure.poses[pose][indices[k + c]].position);
      };
      const Point facing = cross(corner(1) - corner(0), corner(2) - corner(0));
      cover = cover + max(facing, -1.0 * facing);
    }
  }
  return (std::numbers::sqrt3 / length(cover)) * cover;
}

/// An impostor has the mesh's mean color and mean projected area. For a convex body that is a
/// quarter of its surface area (Cauchy).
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
      .bounding_radius = static_cast<float>(radius),
      .speck_profile = to_glm(profile_of(figure))};
}

}  // namespace

AgentPainter::AgentPainter(const Studio& studio, gpu::Commands& commands)
    : studio_(studio), motion_(studio.model), figures_(studio, commands) {
  std::ranges::transform(studio.scenery.figures, std::back_inserter(from_afar_), look_from_afar);
  refresh(commands);
}

void AgentPainter::refresh(gpu::Commands& commands) {
  motion_ = MotionData(studio_.model);
  std::vector<SpeciesLook> looks;
  for (const auto [figure, color, recolors, is_meshed] : studio_.scenery.costumes) {
    SpeciesLook look = figure < 0 ? SpeciesLook() : from_afar_[figure];
    look.color = to_glm(to_light(color));
    look.figure = figure;
    look.recolors = recolors ? 1 : 0;
    looks.push_back(look);
  }
  commands.upload(species_, looks);
}

void AgentPainter::prepare(gpu::Commands& commands, const Frame& frame, const View& view) {
  const float halo = 1 + WIDEST_HALO * std::min(studio_.setting.glow, 1.0F);
  const float widest_point = studio_.device.facts().largest_point / studio_.setting.fineness - 2;
  const DotWidths widths{2 * LEAST_BALL, widest_point / halo};
  if (frame.held.later && !dresser_) dresser_.emplace(studio_);
  first_ = frame.held.later ? dresser_->dress(frame.held, view, widths, batches_)
                            : upload(commands, frame, view, widths);
  for (Batch& batch : batches_) figures_.prepare(commands, batch);
}

FirstDots AgentPainter::upload(gpu::Commands& commands, const Frame& frame, const View& view,
                               DotWidths widths) {
  const std::span<const std::uint32_t> order = order_.of(frame, view, studio_);
  FirstDots firsts;
  std::mutex mutex;
  batches_.resize((order.size() + Batch::kMostAgents - 1) / Batch::kMostAgents);
  std::size_t first = 0;
  for (Batch& batch : batches_) {
    batch.count = std::min(order.size() - first, Batch::kMostAgents);
    const std::span<Agent> agents = commands.stage<Agent>(batch.agents, batch.count);
    studio_.workers.for_spans(batch.count, kLightGrain, [&](Span span) {
      std::size_t ball = SIZE_MAX;
      std::size_t quad = SIZE_MAX;
      for (std::size_t k = span.begin; k < span.end; ++k) {
        const Agent agent = agents[k] = agent_at(frame, order[first + k]);
        if (studio_.scenery.costumes[agent.species].figure >= 0) continue;
        const float depth = studio_.is_flat ? 1 : dot(agent.position - view.eye, view.forward);
        const float pixels = agent.size * view.focal / depth;
        if (pixels > widths.ball) ball = std::min(ball, first + k);
        if (pixels > widths.quad) quad = std::min(quad, first + k);
      }
      const std::scoped_lock lock(mutex);
      firsts = {std::min(firsts.ball, ball), std::min(firsts.quad, quad)};
    });
    first += batch.count;
  }
  return firsts;
}

Agent AgentPainter::agent_at(const Frame& frame, std::size_t i) const {
  const Species& species = studio_.model.species[frame.species[i]];
  const double radius = species.radius.low == species.radius.high
                            ? species.radius.low
                            : motion_.traits(frame.species[i], frame.id[i]).radius;
  Agent agent{.position = to_glm(frame.position[i]),
              .size = static_cast<float>(species.length > 0 ? species.length : 2 * radius) *
                      frame.scale_of(i),
              .velocity = to_glm(frame.velocity[i]),
              .species = frame.species[i]};
  if (!frame.phase.empty()) {
    agent.orientation = pack_signed({to_glm(frame.orientation[i]), frame.orientation[i].w});
    agent.phase = frame.phase[i];
  }
  return agent;
}

void AgentPainter::draw_dots(gpu::Commands& commands, uint variant, Span agents) {
  if (agents.empty()) return;
  const bool as_quads = variant >= DOTS_QUADS;
  if (!dots_[variant]) {
    using enum gpu::Attribute;
    const gpu::Depth depth = variant == DOTS_CORES ? gpu::Depth::kWrite : gpu::Depth::kTest;
    dots_[variant] = studio_.pipeline(
        {.vertex = shader("dot.vert"),
         .fragment = shader("dot.frag"),
         .streams = {{{kFloat4, kFloat3, kUint, kSigned16x4, kFloat, kUint}, as_quads}},
         .topology = as_quads ? gpu::Topology::kTriangleStrips : gpu::Topology::kPoints,
         .depth = studio_.is_flat ? gpu::Depth::kIgnore : depth,
         .blends = true},
        variant);
  }
  commands.use(dots_[variant]);
  const std::size_t longest_run = std::max<std::size_t>(8192, agents.size() / 32);
  while (!agents.empty()) {
    const Batch& batch = batches_[agents.begin / Batch::kMostAgents];
    const std::size_t start = agents.begin % Batch::kMostAgents;
    const Span run{start, start + std::min({longest_run, agents.size(), batch.count - start})};
    commands.bind_streams({&batch.agents});
    commands.draw(as_quads ? Span{0, 4} : run, as_quads ? run : Span{0, 1});
    commands.hasten();
    agents.begin += run.size();
  }
}

void AgentPainter::cast_shadows(gpu::Commands& commands) const {
  for (const Batch& batch : batches_) figures_.cast_shadows(commands, batch);
}

void AgentPainter::paint(gpu::Commands& commands) {
  std::size_t count = 0;
  for (const Batch& batch : batches_) {
    figures_.paint(commands, batch);
    count += batch.count;
  }
  const std::size_t first_ball = std::min(first_.ball, count);
  const std::size_t first_quad = std::min(first_.quad, count);
  draw_dots(commands, DOTS_DISCS, {0, first_ball});
  draw_dots(commands, DOTS_BALLS, {first_ball, first_quad});
  draw_dots(commands, DOTS_QUADS, {first_quad, count});
  if (studio_.scenery.look.trails > 0 && !studio_.is_flat) {
    draw_dots(commands, DOTS_CORES, {first_ball, count});
  }
}

}  // namespace shoal::core::render
