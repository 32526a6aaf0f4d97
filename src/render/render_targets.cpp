#include "render/render_targets.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "render/passes/postprocess.hpp"

namespace shoal::render {

RenderTargets::RenderTargets(const RenderContext& context, ImageSize size) : context_(context) {
  const gpu::Device& device = context.device;
  const int supersampling = context.supersampling;
  if (const int max_side = device.info().max_image_side / supersampling;
      std::max(size.width, size.height) > max_side) {
    refuse("--size", "{} draws this scene at no more than {} pixels per side; use fewer",
           device.info().name, max_side);
  }
  gpu::ImageDesc shape{.width = size.width, .height = size.height};
  const int supersampled_copies = supersampling > 1 ? 3 * supersampling * supersampling : 0;
  const int copies =
      5 + supersampled_copies + (device.info().is_software ? 2 * context.msaa_samples : 0);
  require_memory(copies * static_cast<double>(shape.bytes()), "--size",
                 fmt::format("a picture of {}x{}", size.width, size.height), "make it smaller");

  resolved_ = {device, shape};
  shape.samples = context.msaa_samples;
  color_ = context.msaa_samples > 1 ? gpu::Image(device, shape) : resolved_;
  shape.format = gpu::Format::kDepth;
  shape.sampling = supersampling > 1 ? gpu::Sampling::kNearest : gpu::Sampling::kNone;
  depth_ = {device, shape};
  if (supersampling == 1) return;
  supersampled_color_ = {
      device, {gpu::Format::kRgba8Srgb, supersampling * size.width, supersampling * size.height}};
  supersampled_depth_ = {
      device, {gpu::Format::kDepth, supersampling * size.width, supersampling * size.height}};
}

gpu::Attachments RenderTargets::base_layer() const {
  return {&depth_, &color_, context_.msaa_samples > 1 ? &resolved_ : nullptr};
}

void RenderTargets::resolve(gpu::CommandList& commands, Image& picture) const {
  const std::span<const std::uint8_t> base = commands.download(resolved_);
  std::span<const std::uint8_t> supersampled;
  if (context_.supersampling > 1) supersampled = commands.download(supersampled_color_);
  commands.submit();

  picture.width = resolved_.desc().width;
  picture.height = resolved_.desc().height;
  picture.rgba.assign(base.begin(), base.end());
  if (context_.msaa_samples == 1 && context_.has_base_geometry())
    apply_mlaa(base, picture, context_.workers);
  if (!supersampled.empty()) composite_supersampled(supersampled, picture, context_.workers);
  if (context_.assets.look.is_transparent) unpremultiply(picture, context_.workers);
}

}  // namespace shoal::render
