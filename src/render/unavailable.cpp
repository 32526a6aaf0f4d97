// Stands in for the renderer in a build with SHOAL_VULKAN off. None can be made.
#include "core/base/error.hpp"
#include "render/frame_renderer.hpp"

namespace shoal::render {

class FrameRenderer::Impl {};

FrameRenderer::FrameRenderer(const Scene& scene, const Model& model,
                             const visual::RenderAssetLoader& loader, const ThreadPool& workers,
                             const Config& /*config*/)
    : assets_(scene, model, loader, workers) {
  refuse("--out", "this build draws no pictures; build Shoal with -DSHOAL_VULKAN=ON");
}

FrameRenderer::~FrameRenderer() = default;
std::size_t FrameRenderer::bytes_per_agent() { return 0; }
std::string FrameRenderer::device_name() const { return ""; }
visual::CameraPose FrameRenderer::update(const Frame&, const std::optional<visual::CameraPose>&) {
  return {};
}
void FrameRenderer::update_subset(const Frame&, const Frame&) {}
void FrameRenderer::draw(const Frame&, Image&, std::optional<std::span<const visual::Isosurface>>) {
}
void FrameRenderer::save(BinaryWriter&) const {}
void FrameRenderer::restore(BinaryReader&) {}
void FrameRenderer::refresh(bool) {}
void FrameRenderer::adopt_meshes(FrameRenderer&) {}
std::size_t FrameRenderer::meshes_built() const { return 0; }

}  // namespace shoal::render
