// Stands in for the renderer in a build with SHOAL_VULKAN off. None can be made.
#include "core/base/error.hpp"
#include "render/renderer.hpp"

namespace shoal::render {

class Renderer::Impl {};

Renderer::Renderer(const Scene& /*scene*/, const Model& /*model*/,
                   const visual::RenderAssets& /*scenery*/, ImageSize /*size*/,
                   const ThreadPool& /*workers*/, std::string_view /*device*/) {
  refuse("--out", "this build draws no pictures; build Shoal with -DSHOAL_VULKAN=ON");
}

Renderer::~Renderer() = default;
std::size_t Renderer::bytes_per_agent() { return 0; }
std::string Renderer::device_name() const { return ""; }
visual::CameraPose Renderer::update(const Frame& /*frame*/,
                                    const std::optional<visual::CameraPose>& /*instead*/) {
  return {};
}
void Renderer::save(BinaryWriter& /*out*/) const {}
void Renderer::restore(BinaryReader& /*in*/) {}
void Renderer::refresh(bool /*has_new_camera*/) {}
void Renderer::adopt_meshes(Renderer& /*earlier*/) {}
std::size_t Renderer::meshes_built() const { return 0; }
void Renderer::draw(const Frame& /*frame*/, std::span<const visual::Isosurface> /*skins*/,
                    Image& /*picture*/) {}

}  // namespace shoal::render
