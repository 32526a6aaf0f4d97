#include "render/render_targets.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "render/passes/grading.hpp"
#include "render/passes/lens_blur.hpp"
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
  const gpu::ImageDesc shape{.width = size.width, .height = size.height};
  const int supersampled_copies = supersampling > 1 ? 3 * supersampling * supersampling : 0;
  const int copies =
      5 + supersampled_copies + (device.info().is_software ? 2 * context.msaa_samples : 0);
  require_memory((context.has_lens_blur ? 2.5 : 1) * copies * static_cast<double>(shape.bytes()),
                 "--size", fmt::format("a picture of {}x{}", size.width, size.height),
                 "make it smaller");

  base_ = make_layer(size, context.msaa_samples, supersampling > 1);
  if (supersampling > 1)
    supersampled_ = make_layer({supersampling * size.width, supersampling * size.height}, 1, false);
}

RenderTargets::Target::Target(const gpu::Device& device, gpu::ImageDesc desc, bool is_read) {
  if (desc.samples > 1) {
    gpu::ImageDesc single = desc;
    single.samples = 1;
    if (is_read) resolved.emplace(device, single);
    desc.sampling = gpu::Sampling::kNone;
  }
  image.emplace(device, desc);
}

gpu::Attachments RenderTargets::LayerTargets::attachments() const {
  const auto of = [](const Target& target) {
    return gpu::Attachment{target.image ? &*target.image : nullptr,
                           target.resolved ? &*target.resolved : nullptr};
  };
  return {of(depth), of(color), of(blur)};
}

RenderTargets::LayerTargets RenderTargets::make_layer(ImageSize size, int samples,
                                                      bool has_sampled_depth) const {
  const auto make = [&](gpu::Format format, bool is_read,
                        gpu::Sampling sampling = gpu::Sampling::kNone) {
    return Target(context_.device, {format, size.width, size.height, 1, samples, sampling},
                  is_read);
  };
  return {make(gpu::Format::kDepth, has_sampled_depth,
               has_sampled_depth ? gpu::Sampling::kNearest : gpu::Sampling::kNone),
          make(gpu::Format::kRgba8Srgb, true),
          context_.has_lens_blur ? make(gpu::Format::kRgba16Float, true) : Target()};
}

void RenderTargets::resolve(gpu::CommandList& commands, std::pair<double, double> defocus,
                            Image& picture) const {
  const auto download = [&](const Target& target) {
    return target.image ? commands.download(target.result()) : std::span<const std::uint8_t>();
  };
  const LayerPixels base{download(base_.color), download(base_.blur)};
  const LayerPixels agents{download(supersampled_.color), download(supersampled_.blur)};
  commands.submit();

  const LookConfig& look = context_.assets.look;
  const ThreadPool& workers = context_.workers;
  picture.width = base_.color.result().desc().width;
  picture.height = base_.color.result().desc().height;
  picture.rgba.assign(base.color.begin(), base.color.end());
  if (context_.msaa_samples == 1 && context_.has_base_geometry())
    apply_mlaa(base.color, picture, workers);
  if (context_.has_lens_blur) {
    const double diagonal = length(context_.model.world.size);
    const LensBlurConfig config{static_cast<float>(defocus.first * picture.height / diagonal),
                                static_cast<float>(defocus.second * diagonal), !look.is_transparent,
                                context_.has_base_geometry()};
    composite_with_lens_blur(base.blur, agents, config, picture, workers);
  } else if (!agents.color.empty()) {
    composite_supersampled(agents.color, picture, workers);
  }
  if (context_.bloom > 0) apply_bloom(context_.bloom, picture, workers);
  if (look.is_transparent) unpremultiply(picture, workers);
  if (look.contrast != 0) apply_contrast(look.contrast, picture, workers);
}

}  // namespace shoal::render
