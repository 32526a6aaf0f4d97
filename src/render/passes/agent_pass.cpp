#include "render/passes/agent_pass.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <mutex>
#include <numbers>

#include "core/model/step/pose_data.hpp"

namespace shoal::render {
namespace {

Vec3d color_at(const visual::AnimatedMesh& mesh,
               const visual::AnimatedMesh::VertexAttributes& attributes) {
  if (attributes.texture < 0) return to_linear(attributes.color);
  const Image& texture = mesh.textures[attributes.texture];
  const auto texel = [&](float coordinate) {
    return std::min(
        static_cast<int>((coordinate - std::floor(coordinate)) * static_cast<float>(texture.width)),
        texture.width - 1);
  };
  const std::uint8_t* rgba =
      &texture.rgba[4 * (texel(attributes.v) * texture.width + texel(attributes.u))];
  return to_linear(attributes.color) * to_linear(Color{rgba[0], rgba[1], rgba[2]});
}

/// A mesh's projected area along each of its axes, averaged over its animation cycle. Other
/// directions are interpolated as for an ellipsoid. Normalized so that the mean over all directions
/// is about 1.
Vec3d projected_areas(const visual::AnimatedMesh& mesh) {
  const std::vector<std::uint32_t>& indices = mesh.lods[0];
  const std::size_t stride = std::max<std::size_t>(mesh.poses.size() / 8, 1);
  Vec3d areas(1e-30, 1e-30, 1e-30);
  for (std::size_t pose = 0; pose < mesh.poses.size(); pose += stride) {
    for (std::size_t k = 0; k < indices.size(); k += 3) {
      const auto corner = [&](int c) {
        return to_vec3d(mesh.poses[pose][indices[k + c]].position);
      };
      const Vec3d facing = cross(corner(1) - corner(0), corner(2) - corner(0));
      areas = areas + max(facing, -1.0 * facing);
    }
  }
  return (std::numbers::sqrt3 / length(areas)) * areas;
}

/// An impostor has the mesh's mean color and mean projected area. For a convex body that is a
/// quarter of its surface area (Cauchy).
SpeciesShading make_impostor(const visual::AnimatedMesh& mesh) {
  const std::vector<std::uint32_t>& indices = mesh.lods[0];
  double area = 1e-30;
  double tint = 0;
  Vec3d untinted;
  for (std::size_t k = 0; k < indices.size(); k += 3) {
    const auto corner = [&](int c) { return to_vec3d(mesh.poses[0][indices[k + c]].position); };
    const double face_area = length(cross(corner(1) - corner(0), corner(2) - corner(0))) / 2;
    const visual::AnimatedMesh::VertexAttributes& attributes = mesh.attributes[indices[k]];
    area += face_area;
    tint += face_area * attributes.tint / 255;
    untinted = untinted + (face_area * (1 - attributes.tint / 255.0)) * color_at(mesh, attributes);
  }
  double radius = 0;
  for (const std::vector<visual::AnimatedMesh::Vertex>& pose : mesh.poses) {
    for (const visual::AnimatedMesh::Vertex& vertex : pose)
      radius = std::max(radius, length(to_vec3d(vertex.position)));
  }
  return {.impostor_color = to_glm((1 / area) * untinted),
          .impostor_tint = static_cast<float>(tint / area),
          .impostor_radius =
              static_cast<float>(std::min(std::sqrt(area / 3 / std::numbers::pi), radius)),
          .bounding_radius = static_cast<float>(radius),
          .impostor_areas = to_glm(projected_areas(mesh))};
}

/// How fast a species runs through its poses, for the blur of its wings. It is that of a middling
/// agent at a middling effort.
void set_pose_rates(SpeciesShading& shading, const Species& species,
                    const visual::ClipBlend::ClipTable& table, double cruise_speed) {
  const auto& fly = table.clips[kFlyClip];
  const auto& walk = table.clips[kWalkClip];
  const double radius = (species.radius.low + species.radius.high) / 2;
  const auto per_meter = [&](double poses, const BodyLength& stride) {
    return poses / std::max(stride.at(radius), 1e-12);
  };
  const double beat = per_meter(fly.count, species.stride);
  const bool has_own_pace = fly.rate > 0 || cruise_speed > 0;
  shading.pose_rates = {fly.count, fly.rate > 0 ? fly.rate * fly.count : cruise_speed * beat,
                        has_own_pace ? 0 : beat, per_meter(walk.count, species.walk_stride)};
  shading.first_walk_pose = walk.first > 0 ? walk.first : INFINITY;
}

/// Glossy models flash, and the more so the grayer they are.
float silver_of(const visual::AnimatedMesh& mesh, const SpeciesShading& shading) {
  const vec3 color = shading.impostor_color + shading.impostor_tint * shading.color;
  const float grayness =
      std::min({color.r, color.g, color.b}) / std::max({color.r, color.g, color.b, 1e-3F});
  return std::min(static_cast<float>(1.6 * mesh.gloss * mesh.gloss) * (0.3F + grayness), 1.0F);
}

}  // namespace

AgentPass::AgentPass(const RenderContext& context, gpu::CommandList& commands)
    : context_(context),
      looks_(context.assets, context.model),
      meshes_(context, commands),
      shade_map_(context, commands) {
  std::ranges::transform(context.assets.meshes, std::back_inserter(impostors_), make_impostor);
  refresh(commands);
}

void AgentPass::refresh(gpu::CommandList& commands) {
  looks_ = {context_.assets, context_.model};
  shadings_.clear();
  const PoseData poses(context_.model);
  for (const visual::RenderAssets::SpeciesMaterial& material : context_.assets.materials) {
    SpeciesShading shading = material.mesh < 0 ? SpeciesShading() : impostors_[material.mesh];
    shading.color = to_glm(to_linear(material.color));
    shading.second_color = to_glm(to_linear(material.second_color));
    shading.tint = static_cast<float>(material.tint);
    shading.mesh = material.mesh;
    shading.overrides_color = material.overrides_color ? 1 : 0;
    const std::size_t id = shadings_.size();
    if (material.mesh >= 0) {
      set_pose_rates(shading, context_.model.species[id], material.clips,
                     poses.gaits[id].cruise_speed);
      shading.silver = silver_of(context_.assets.meshes[material.mesh], shading);
    }
    shadings_.push_back(shading);
  }
  commands.upload(species_, shadings_);
}

void AgentPass::prepare(gpu::CommandList& commands, const Frame& frame, const ViewUniforms& view) {
  const float halo = 1 + MAX_HALO_WIDTH * std::min(context_.constants.glow, 1.0F);
  const float max_point_size =
      context_.device.info().max_point_size / context_.constants.supersampling - 2;
  const DotThresholds thresholds{2 * MIN_SPHERE_RADIUS, max_point_size / halo};
  if (context_.constants.shade == 0 &&
      InstanceBuilder::can_read(frame.on_device, context_.device)) {
    if (!instance_builder_) instance_builder_.emplace(context_);
    dot_ranges_ = instance_builder_->build(frame.on_device, frame.time, view, thresholds, batches_);
  } else {
    Frame fetched;
    dot_ranges_ = upload(commands, fetch(frame, {}, context_.model, context_.workers, fetched),
                         view, thresholds);
  }
  for (AgentBatch& batch : batches_) meshes_.prepare(commands, batch);
}

DotRanges AgentPass::upload(gpu::CommandList& commands, const Frame& frame,
                            const ViewUniforms& view, DotThresholds thresholds) {
  const std::span<const std::uint32_t> order = order_.sort(frame, view, context_);
  shade_map_.prepare(commands, frame, view, looks_, shadings_);
  DotRanges ranges;
  std::mutex mutex;
  batches_.resize((order.size() + AgentBatch::kMaxAgents - 1) / AgentBatch::kMaxAgents);
  std::size_t first = 0;
  for (AgentBatch& batch : batches_) {
    batch.count = std::min(order.size() - first, AgentBatch::kMaxAgents);
    const std::span<AgentInstance> agents =
        commands.stage<AgentInstance>(batch.agents, batch.count);
    context_.workers.for_ranges(batch.count, kLightGrain, [&](IndexRange span) {
      std::size_t sphere = SIZE_MAX;
      std::size_t quad = SIZE_MAX;
      for (std::size_t k = span.begin; k < span.end; ++k) {
        const AgentInstance agent = agents[k] = agent_at(frame, order[first + k], view);
        if (context_.assets.materials[frame.species[order[first + k]]].mesh >= 0) continue;
        const float depth = context_.is_2d ? 1 : dot(agent.position - view.eye, view.forward);
        const float pixels = agent.size * view.focal / depth;
        if (pixels > thresholds.sphere) sphere = std::min(sphere, first + k);
        if (pixels > thresholds.quad) quad = std::min(quad, first + k);
      }
      const std::scoped_lock lock(mutex);
      ranges = {std::min(ranges.first_sphere, sphere), std::min(ranges.first_quad, quad)};
    });
    first += batch.count;
  }
  return ranges;
}

AgentInstance AgentPass::agent_at(const Frame& frame, std::size_t i,
                                  const ViewUniforms& view) const {
  const SpeciesId species = frame.species[i];
  const Appearance::Variation variation = looks_.variation(species, frame.id[i]);
  AgentInstance agent{.position = to_glm(looks_.position(frame, i)),
                      .size = looks_.length(species, frame.id[i]) * frame.scale_of(i),
                      .velocity = to_glm(frame.velocity[i]),
                      .species = species};
  if (context_.assets.look.colors_by_attribute()) {
    const vec2 range = view.color_range;
    agent.species |= glm::packUnorm2x16(
        {0, (context_.color_input(frame, i).x - range.x) / std::max(range.y - range.x, 1e-30F)});
  }
  float second_weight = 0;
  if (!frame.phase.empty()) {
    visual::ClipBlend blend;
    const auto state = visual::AgentLooks::clip_state(frame, i, variation.timing);
    const auto pair = blend.strongest_clips(state);
    const auto pose = [&](int kind) {
      return static_cast<uint>(blend.packed_pose(context_.assets.materials[species].clips, kind,
                                                 state, static_cast<float>(frame.time)));
    };
    agent.orientation = pack_snorm16({to_glm(frame.orientation[i]), frame.orientation[i].w});
    agent.poses = pose(pair.first) | (pair.second_weight > 0 ? pose(pair.second) << 16U : 0);
    second_weight = pair.second_weight;
  }
  const auto byte = [](double fraction) {
    return static_cast<uint>(256 * std::min(fraction, 0.999));
  };
  agent.shades = byte(second_weight) | byte(variation.color) << 8U |
                 byte(variation.brightness) << 16U | byte(shade_map_.shade_of(i)) << 24U;
  return agent;
}

void AgentPass::draw_dots(gpu::CommandList& commands, uint variant, IndexRange agents) {
  if (agents.empty()) return;
  const bool as_quads = variant >= DOTS_QUADS;
  if (!dot_pipelines_[variant]) {
    using enum gpu::VertexFormat;
    const gpu::DepthMode depth =
        variant == DOTS_CORES ? gpu::DepthMode::kWrite : gpu::DepthMode::kTest;
    dot_pipelines_[variant] = context_.pipeline(
        {.vertex = shader("dot.vert"),
         .fragment = shader("dot.frag"),
         .streams = {{{kFloat4, kFloat3, kUint, kSnorm16x4, kUint, kUnorm8x4}, as_quads}},
         .topology = as_quads ? gpu::Topology::kTriangleStrips : gpu::Topology::kPoints,
         .depth = context_.is_2d ? gpu::DepthMode::kIgnore : depth,
         .blends = true},
        variant, Layer::kAgents);
  }
  commands.bind_pipeline(dot_pipelines_[variant]);
  const std::size_t max_per_draw = std::max<std::size_t>(8192, agents.size() / 32);
  while (!agents.empty()) {
    const AgentBatch& batch = batches_[agents.begin / AgentBatch::kMaxAgents];
    const std::size_t start = agents.begin % AgentBatch::kMaxAgents;
    const IndexRange range{start,
                           start + std::min({max_per_draw, agents.size(), batch.count - start})};
    commands.bind_vertex_buffers({&batch.agents});
    commands.draw(as_quads ? IndexRange{0, 4} : range, as_quads ? range : IndexRange{0, 1});
    commands.split_pass();
    agents.begin += range.size();
  }
}

void AgentPass::draw_shadows(gpu::CommandList& commands) const {
  for (const AgentBatch& batch : batches_) meshes_.draw_shadows(commands, batch);
}

void AgentPass::draw(gpu::CommandList& commands) {
  std::size_t count = 0;
  for (const AgentBatch& batch : batches_) {
    meshes_.draw(commands, batch);
    count += batch.count;
  }
  const std::size_t first_sphere = std::min(dot_ranges_.first_sphere, count);
  const std::size_t first_quad = std::min(dot_ranges_.first_quad, count);
  draw_dots(commands, DOTS_DISCS, {0, first_sphere});
  draw_dots(commands, DOTS_SPHERES, {first_sphere, first_quad});
  draw_dots(commands, DOTS_QUADS, {first_quad, count});
  if (context_.assets.look.trails > 0 && !context_.is_2d) {
    draw_dots(commands, DOTS_CORES, {first_sphere, count});
  }
}

}  // namespace shoal::render
