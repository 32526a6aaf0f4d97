#include "render/passes/animated_mesh_pass.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/exponential.hpp>

#include "core/geometry/transform.hpp"

namespace shoal::render {
namespace {

static_assert(BINS_PER_MESH == visual::AnimatedMesh::kLodCount + 1);

struct PackedAttributes {
  uint color;
  vec3 uv_layer;
};

/// The per-instance stream, and then the per-vertex one.
std::vector<gpu::VertexStream> mesh_streams() {
  using enum gpu::VertexFormat;
  return {{{kFloat4, kSnorm16x4, kUnorm8x4, kFloat4, kFloat}, true}, {{kUnorm8x4, kFloat3}}};
}

/// Quantizes the position and octahedrally encodes the normal. vertex_animation.glsl decodes them.
uvec2 pack(const visual::AnimatedMesh::Vertex& vertex, float scale) {
  vec3 normal = to_glm(vertex.normal);
  normal /= std::max(std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z), 1e-20F);
  const vec2 folded = vec2(normal) - std::min(normal.z, 0.0F) * vec2(std::copysign(1.0F, normal.x),
                                                                     std::copysign(1.0F, normal.y));
  return pack_snorm16({to_glm(vertex.position) / scale, 0}) |
         uvec2(0, packSnorm4x8(vec4(0, 0, folded)));
}

float max_coordinate(const visual::AnimatedMesh& mesh) {
  double scale = 1e-6;
  for (const std::vector<visual::AnimatedMesh::Vertex>& pose : all_poses(mesh)) {
    for (const visual::AnimatedMesh::Vertex& vertex : pose) {
      scale = std::max(scale, max_component(abs(to_vec3d(vertex.position))));
    }
  }
  return static_cast<float>(scale);
}

gpu::Image upload_textures(const std::vector<Image>& textures, gpu::CommandList& commands) {
  const int side = textures.empty() ? 1 : textures[0].width;
  gpu::Image image(commands.device(), {.width = side,
                                       .height = side,
                                       .layers = std::max(1, static_cast<int>(textures.size())),
                                       .sampling = gpu::Sampling::kRepeatArray});
  auto layer = commands.stage(image).begin();
  for (const Image& texture : textures) layer = std::ranges::copy(texture.rgba, layer).out;
  return image;
}

}  // namespace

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
  GpuMesh& gpu_mesh = meshes_.emplace_back();
  std::vector<const visual::AnimatedMesh::Poses*> clips = {&mesh.poses};
  for (const auto& [kind, clip] : mesh.other_clips) clips.push_back(&clip.poses);
  std::size_t poses = 0;
  for (const auto* clip : clips) poses += visual::stored_pose_count(*clip);
  gpu_mesh.constants = {static_cast<uint>(mesh.attributes.size()), static_cast<uint>(poses),
                        max_coordinate(mesh), static_cast<float>(mesh.gloss)};
  std::ranges::transform(
      mesh.attributes,
      commands.stage<PackedAttributes>(gpu_mesh.attributes, mesh.attributes.size()).begin(),
      [](const visual::AnimatedMesh::VertexAttributes& attributes) {
        return PackedAttributes{
            packUnorm4x8(vec4(sqrt(to_glm(to_linear(attributes.color))), attributes.tint / 255.0)),
            {attributes.u, attributes.v, attributes.texture}};
      });
  auto packed = commands.stage<uvec2>(gpu_mesh.poses, poses * mesh.attributes.size()).begin();
  for (const auto* clip : clips) {
    for (std::size_t k = 0; k < visual::stored_pose_count(*clip); ++k) {
      for (const visual::AnimatedMesh::Vertex& vertex : (*clip)[k % clip->size()])
        *packed++ = pack(vertex, gpu_mesh.constants.position_scale);
    }
  }

  std::vector<std::uint32_t> indices;
  for (const std::vector<std::uint32_t>& lod : mesh.lods) {
    calls_.push_back({.indices = static_cast<uint>(lod.size()),
                      .first_index = static_cast<uint>(indices.size())});
    indices.insert(indices.end(), lod.begin(), lod.end());
  }
  calls_.push_back(calls_.back());
  commands.upload(gpu_mesh.indices, indices);
  gpu_mesh.textures = upload_textures(mesh.textures, commands);

  const uint variant =
      (mesh.textures.empty() ? 0 : MESH_TEXTURED) | (clips.size() > 1 ? MESH_CROSS_FADES : 0);
  if (!pipelines_[variant]) {
    pipelines_[variant] = context_.pipeline({.vertex = shader("animated_mesh.vert"),
                                             .fragment = shader("animated_mesh.frag"),
                                             .streams = mesh_streams()},
                                            variant);
  }
  gpu_mesh.pipeline = pipelines_[variant];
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
  const GpuMesh& gpu_mesh = meshes_[mesh];
  commands.push_constants(&gpu_mesh.constants, sizeof gpu_mesh.constants);
  commands.bind(BIND_POSES, gpu_mesh.poses);
  commands.bind(BIND_TEXTURES, gpu_mesh.textures);
  commands.bind_vertex_buffers({&batch.instances, &gpu_mesh.attributes});
  for (uint bin = 0; bin < bins; ++bin) {
    commands.draw(gpu_mesh.indices, batch.calls, mesh * BINS_PER_MESH + bin);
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
    commands.bind_pipeline(meshes_[k].pipeline);
    if (!context_.assets.meshes[k].is_two_sided)
      commands.set_cull_mode(gpu::CullMode::kBack, false);
    draw_bins(commands, batch, k, visual::AnimatedMesh::kLodCount);
  }
}

}  // namespace shoal::render
