#include "render/passes/animated_mesh_pass.hpp"

#include <algorithm>

namespace shoal::render {

static_assert(BINS_PER_MESH == visual::AnimatedMesh::kLodCount + 1);

AnimatedMeshPass::AnimatedMeshPass(const RenderContext& context, gpu::CommandList& commands)
    : context_(context) {
  for (const visual::AnimatedMesh& mesh : context.assets.meshes) add(mesh, commands);
  if (meshes_.empty()) return;
  for (uint stage = 0; stage < binning_.size(); ++stage) {
    binning_[stage] = {context.device, shader("bin_instances.comp"), context.specialization(stage)};
  }
  if (!context.agent_shadows) return;
  const bool cross_fades = std::ranges::any_of(
      context.assets.meshes, [](const auto& mesh) { return !mesh.other_clips.empty(); });
  shadow_ =
      context.pipeline({.vertex = shader("animated_mesh_shadow.vert"), .streams = mesh_streams()},
                       cross_fades ? MESH_CROSS_FADES : 0);
}

void AnimatedMeshPass::add(const visual::AnimatedMesh& mesh, gpu::CommandList& commands) {
  const GpuAnimatedMesh& uploaded = meshes_.emplace_back(mesh, commands);
  calls_.insert(calls_.end(), uploaded.lods.begin(), uploaded.lods.end());
  calls_.push_back(calls_.back());

  const uint variant = (mesh.textures.empty() ? 0 : MESH_TEXTURED) |
                       (mesh.other_clips.empty() ? 0 : MESH_CROSS_FADES);
  if (!pipelines_[variant]) {
    pipelines_[variant] = context_.pipeline({.vertex = shader("animated_mesh.vert"),
                                             .fragment = shader("animated_mesh.frag"),
                                             .streams = mesh_streams()},
                                            variant, Layer::kAgents);
  }
  variants_.push_back(variant);
}

void AnimatedMeshPass::prepare(gpu::CommandList& commands, AgentBatch& batch) const {
  if (meshes_.empty()) return;
  if (batch.calls.size() == 0) commands.upload(batch.calls, calls_);
  if (const std::size_t bytes = batch.count * sizeof(MeshInstance);
      batch.instances.size() < bytes) {
    batch.instances = {context_.device, bytes};
  }
  // Each thread has a count for every bin, so with many bins there are fewer threads.
  const auto bins = static_cast<uint>(calls_.size());
  const uint groups =
      batch.count / (BINNING_GROUP_SIZE * std::max(AGENTS_PER_BINNING_THREAD, bins / 2)) + 1;
  const BinningConstants constants{batch.count, bins, groups * BINNING_GROUP_SIZE};
  if (const std::size_t bytes = sizeof(uint) * bins * constants.threads;
      batch.bin_counts.size() < bytes)
    batch.bin_counts = {context_.device, bytes};
  commands.push_constants(&constants, sizeof constants);
  commands.bind(BIND_AGENTS, batch.agents);
  commands.bind(BIND_BIN_COUNTS, batch.bin_counts);
  commands.bind(BIND_CALLS, batch.calls);
  commands.bind(BIND_INSTANCES, batch.instances);
  for (uint stage = 0; stage < binning_.size(); ++stage) {
    commands.bind_pipeline(binning_[stage]);
    commands.dispatch(std::array{groups, bins, 1U, groups}[stage]);
  }
}

void AnimatedMeshPass::draw_bins(gpu::CommandList& commands, const AgentBatch& batch,
                                 std::size_t mesh, uint bins) const {
  meshes_[mesh].bind(commands, batch.instances);
  for (uint bin = 0; bin < bins; ++bin) {
    commands.draw(meshes_[mesh].indices, batch.calls, mesh * BINS_PER_MESH + bin);
    commands.split_pass();
  }
}

void AnimatedMeshPass::draw_shadows(gpu::CommandList& commands, const AgentBatch& batch) const {
  if (!shadow_) return;
  commands.bind_pipeline(shadow_);
  for (std::size_t k = 0; k < meshes_.size(); ++k) draw_bins(commands, batch, k, BINS_PER_MESH);
}

void AnimatedMeshPass::draw(gpu::CommandList& commands, const AgentBatch& batch) const {
  for (std::size_t k = 0; k < meshes_.size(); ++k) {
    commands.bind_pipeline(pipelines_[variants_[k]]);
    if (!context_.assets.meshes[k].is_two_sided)
      commands.set_cull_mode(gpu::CullMode::kBack, false);
    draw_bins(commands, batch, k, visual::AnimatedMesh::kLodCount);
  }
}

}  // namespace shoal::render
