#include "render/passes/growth_pass.hpp"

#include <glm/geometric.hpp>

namespace shoal::render {
namespace {

constexpr double kSwaysPerSecond = 0.2;

/// The LOD, or one past the last if it is out of view.
std::size_t bin_of(const Growth& growth, vec3 middle, const ViewUniforms& view) {
  const vec3 offset = middle - view.eye;
  const auto size = static_cast<float>(growth.size);
  const float depth = dot(offset, view.forward);
  const vec2 slope = 0.5F * view.resolution / view.focal;
  const vec2 margin = slope * depth + 0.75F * size * (1.0F + slope);
  const float pixels = (growth.kind == visual::kKelp ? 0.4F : 1) * view.detail * size * view.focal /
                       std::max(depth, 1e-6F * size);
  if (std::abs(dot(offset, view.right)) > margin.x || std::abs(dot(offset, view.up)) > margin.y ||
      pixels < 4 / view.detail)
    return visual::AnimatedMesh::kLodCount;
  return pixels > 100 ? 0 : (pixels > 40 ? 1 : 2);
}

}  // namespace

GrowthPass::GrowthPass(const RenderContext& context, gpu::CommandList& commands)
    : pipeline_(context.pipeline({.vertex = shader("animated_mesh.vert"),
                                  .fragment = shader("animated_mesh.frag"),
                                  .streams = mesh_streams()},
                                 MESH_IN_BASE_LAYER)),
      shadow_(context.pipeline(
          {.vertex = shader("animated_mesh_shadow.vert"), .streams = mesh_streams()})) {
  for (std::size_t kind = 0; kind < visual::kGrowthKinds; ++kind)
    meshes_.emplace_back(visual::make_growth(static_cast<visual::GrowthKind>(kind)), commands);
}

void GrowthPass::add(std::span<const Growth> growth, const ObstacleInstance& rock,
                     const ViewUniforms& view) {
  scalar::Algebra algebra;
  for (const Growth& one : growth) {
    const Vec3d position = rock.transform(one.position);
    const Vec3d up = algebra.unit(rock.transform.transform_vector(one.up));
    const Vec3d side = algebra.side_axis(up, algebra.unit(rock.transform.axes[2]));
    // Kelp all bends one way with the swell, which passes over it as a wave.
    const double degrees = one.kind == visual::kKelp ? one.degrees / 6 : one.degrees;
    const Quaternion turn = Quaternion::from_axes(side, up, cross(side, up)) *
                            Quaternion::from_degrees({0, degrees, 0});
    const double phase = kSwaysPerSecond * view.time + 0.03 * position.x + one.degrees / 2000;
    const auto poses = static_cast<double>(meshes_[one.kind].constants.poses - 1);
    bins_[one.kind * kBins + bin_of(one, to_glm(position + 0.5 * one.size * up), view)].push_back(
        {.position = to_glm(position),
         .size = static_cast<float>(one.size),
         .orientation = pack_snorm16({to_glm(turn.axis), turn.w}),
         .color = pack_color(one.color, 0),
         .brightness = 1,
         .first_pose = static_cast<float>(0.9999 * poses * (phase - std::floor(phase))),
         .velocity = to_glm(rock.velocity +
                            cross(rock.angular_velocity, position - rock.transform.origin))});
  }
}

void GrowthPass::prepare(gpu::CommandList& commands) {
  std::vector<MeshInstance> all;
  for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
    all.insert(all.end(), bins_[bin].begin(), bins_[bin].end());
    bin_starts_[bin + 1] = all.size();
    bins_[bin].clear();
  }
  commands.upload(instances_, all);
}

void GrowthPass::draw_bin(gpu::CommandList& commands, std::size_t kind, std::size_t bin,
                          std::size_t lod) const {
  gpu::DrawCall call = meshes_[kind].lods[lod];
  call.first_instance = bin_starts_[kind * kBins + bin];
  call.instances = bin_starts_[kind * kBins + bin + 1] - call.first_instance;
  if (call.instances == 0) return;
  meshes_[kind].bind(commands, instances_);
  commands.draw(meshes_[kind].indices, call);
}

/// Fans and kelp cast none, as the map is kept while they sway.
void GrowthPass::draw_shadows(gpu::CommandList& commands) const {
  commands.bind_pipeline(shadow_);
  for (std::size_t kind = 0; kind < visual::kKelp; ++kind) {
    for (std::size_t bin = 0; bin < kBins && kind != visual::kSeaFan; ++bin)
      draw_bin(commands, kind, bin, 1);
  }
}

void GrowthPass::draw(gpu::CommandList& commands) const {
  commands.bind_pipeline(pipeline_);
  commands.set_cull_mode(gpu::CullMode::kBack, false);
  for (std::size_t lod = 0; lod + 1 < kBins; ++lod) {
    for (std::size_t kind = 0; kind < meshes_.size(); ++kind) draw_bin(commands, kind, lod, lod);
    commands.split_pass();
  }
}

}  // namespace shoal::render
