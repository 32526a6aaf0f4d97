#pragma once

#include "gpu/device/command_list.hpp"
#include "render/render_types.hpp"
#include "visual/mesh/animated_mesh.hpp"

namespace shoal::render {

/// An `AnimatedMesh` on the device, as vertex_animation.glsl reads it.
struct GpuAnimatedMesh {
  GpuAnimatedMesh(const visual::AnimatedMesh& mesh, gpu::CommandList& commands);

  /// `instances` holds `MeshInstance`s.
  void bind(gpu::CommandList& commands, const gpu::Buffer& instances) const;

  gpu::Buffer attributes;
  gpu::Buffer poses;
  gpu::Buffer indices;
  gpu::Image textures;
  MeshConstants constants{};
  std::vector<gpu::DrawCall> lods;
};

/// The per-instance stream, and then the per-vertex one.
std::vector<gpu::VertexStream> mesh_streams();

/// An array of textures. With none, it has one texel, so that it can still be bound.
gpu::Image upload_textures(const std::vector<Image>& textures, gpu::CommandList& commands);

/// The square root of a linear color, in 8-bit UNORM.
uint pack_color(const Vec3d& linear, double alpha);

}  // namespace shoal::render
