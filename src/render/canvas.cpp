#include "render/canvas.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "render/passes/darkroom.hpp"

namespace shoal::core::render {

Canvas::Canvas(const Studio& studio, ImageSize size) : studio_(studio) {
  const gpu::Device& device = studio.device;
  const int fineness = studio.fineness;
  if (const int most = device.facts().longest_side / fineness;
      std::max(size.width, size.height) > most) {
    refuse("--size", "{} draws this scene at no more than {} pixels per side; use fewer",
           device.facts().name, most);
  }
  gpu::ImageShape shape{.width = size.width, .height = size.height};
  const int fine_copies = fineness > 1 ? 3 * fineness * fineness : 0;
  const int copies = 5 + fine_copies + (device.facts().is_software ? 2 * studio.samples : 0);
  require_memory(copies * static_cast<double>(shape.bytes()), "--size",
                 fmt::format("a picture of {}x{}", size.width, size.height), "make it smaller");

  resolved_ = {device, shape};
  shape.samples = studio.samples;
  color_ = studio.samples > 1 ? gpu::Image(device, shape) : resolved_;
  shape.format = gpu::Format::kDepth;
  shape.sampling = fineness > 1 ? gpu::Sampling::kTexels : gpu::Sampling::kNone;
  depth_ = {device, shape};
  if (fineness == 1) return;
  fine_color_ = {device, {gpu::Format::kColor, fineness * size.width, fineness * size.height}};
  fine_depth_ = {device, {gpu::Format::kDepth, fineness * size.width, fineness * size.height}};
}

gpu::Targets Canvas::base() const {
  return {&depth_, &color_, studio_.samples > 1 ? &resolved_ : nullptr};
}

void Canvas::develop(gpu::Commands& commands, Image& picture) const {
  const std::span<const std::uint8_t> base = commands.download(resolved_);
  std::span<const std::uint8_t> fine;
  if (studio_.fineness > 1) fine = commands.download(fine_color_);
  commands.submit();

  picture.width = resolved_.shape().width;
  picture.height = resolved_.shape().height;
  picture.rgba.assign(base.begin(), base.end());
  if (studio_.samples == 1 && studio_.has_solids()) smooth_edges(base, picture, studio_.workers);
  if (!fine.empty()) lay_over(fine, picture, studio_.workers);
  if (studio_.scenery.look.is_transparent) divide_by_alpha(picture, studio_.workers);
}

}  // namespace shoal::core::render
