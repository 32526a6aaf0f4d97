// Stands in for the renderer in a build with SHOAL_VULKAN off. None can be made.
#include "core/base/error.hpp"
#include "render/renderer.hpp"

namespace shoal::core {

class Renderer::Painters {};

Renderer::Renderer(const Scene& /*scene*/, const Model& /*model*/, const Scenery& /*scenery*/,
                   ImageSize /*size*/, const Workers& /*workers*/, std::string_view /*device*/) {
  refuse("--out", "this build draws no pictures; build Shoal with -DSHOAL_VULKAN=ON");
}

Renderer::~Renderer() = default;
std::size_t Renderer::bytes_per_agent() { return 0; }
std::string Renderer::device_name() const { return ""; }
Shot Renderer::watch(const Frame& /*frame*/, const std::optional<Shot>& /*instead*/) { return {}; }
void Renderer::save(Packer& /*out*/) const {}
void Renderer::restore(Unpacker& /*in*/) {}
void Renderer::refresh(bool /*has_new_camera*/) {}
void Renderer::inherit(Renderer& /*earlier*/) {}
std::size_t Renderer::forms_made() const { return 0; }
void Renderer::draw(const Frame& /*frame*/, std::span<const Skin> /*skins*/, Image& /*picture*/) {}

}  // namespace shoal::core
