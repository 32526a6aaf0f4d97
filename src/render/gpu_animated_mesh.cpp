#include "render/gpu_animated_mesh.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/exponential.hpp>

#include "visual/mesh/clip_table.hpp"

namespace shoal::render {
namespace {

struct PackedAttributes {
  uint color;
  vec3 uv_layer;
};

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

}  // namespace

std::vector<gpu::VertexStream> mesh_streams() {
  using enum gpu::VertexFormat;
  return {{{kFloat4, kSnorm16x4, kUnorm8x4, kFloat4, kFloat, kFloat3, kUnorm8x4}, true},
          {{kUnorm8x4, kFloat3}}};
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

uint pack_color(const Vec3d& linear, double alpha) {
  return packUnorm4x8(vec4(sqrt(to_glm(linear)), alpha));
}

GpuAnimatedMesh::GpuAnimatedMesh(const visual::AnimatedMesh& mesh, gpu::CommandList& commands)
    : textures(upload_textures(mesh.textures, commands)) {
  std::vector<const visual::AnimatedMesh::Poses*> clips = {&mesh.poses};
  for (const auto& [kind, clip] : mesh.other_clips) clips.push_back(&clip.poses);
  std::size_t pose_count = 0;
  for (const auto* clip : clips) pose_count += visual::stored_pose_count(*clip);
  constants = {static_cast<uint>(mesh.attributes.size()), static_cast<uint>(pose_count),
               max_coordinate(mesh), static_cast<float>(mesh.gloss)};
  std::ranges::transform(
      mesh.attributes, commands.stage<PackedAttributes>(attributes, mesh.attributes.size()).begin(),
      [](const visual::AnimatedMesh::VertexAttributes& vertex) {
        return PackedAttributes{pack_color(to_linear(vertex.color), vertex.tint / 255.0),
                                {vertex.u, vertex.v, vertex.texture}};
      });
  auto packed = commands.stage<uvec2>(poses, pose_count * mesh.attributes.size()).begin();
  for (const auto* clip : clips) {
    for (std::size_t k = 0; k < visual::stored_pose_count(*clip); ++k) {
      for (const visual::AnimatedMesh::Vertex& vertex : (*clip)[k % clip->size()])
        *packed++ = pack(vertex, constants.position_scale);
    }
  }

  std::vector<std::uint32_t> all;
  for (const std::vector<std::uint32_t>& lod : mesh.lods) {
    lods.push_back(
        {.indices = static_cast<uint>(lod.size()), .first_index = static_cast<uint>(all.size())});
    all.insert(all.end(), lod.begin(), lod.end());
  }
  commands.upload(indices, all);
}

void GpuAnimatedMesh::bind(gpu::CommandList& commands, const gpu::Buffer& instances) const {
  commands.push_constants(&constants, sizeof constants);
  commands.bind(BIND_POSES, poses);
  commands.bind(BIND_TEXTURES, textures);
  commands.bind_vertex_buffers({&instances, &attributes});
}

}  // namespace shoal::render
