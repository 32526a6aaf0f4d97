#include "render/passes/draw_order.hpp"

#include <bit>
#include <glm/geometric.hpp>
#include <numeric>

namespace shoal::render {
namespace {

/// A 16-bit sort key, farthest first. Positive floats are ordered as their bits are. Ten mantissa
/// bits resolve depths 0.1% apart, from 2^-32 to 2^32. Anything behind the eye comes first.
std::uint16_t depth_key(float depth) {
  if (!(depth > 0x1p-32F && depth < 0x1p32F)) return 0;
  return 0xFFFFU -
         ((std::bit_cast<std::uint32_t>(depth) - std::bit_cast<std::uint32_t>(0x1p-32F)) >> 13U);
}

}  // namespace

std::span<const std::uint32_t> DrawOrder::sort(const Frame& frame, const ViewUniforms& view,
                                               const RenderContext& context) {
  keys_.resize(frame.size());
  context.workers.for_each(frame.size(), kLightGrain, [&](std::size_t i) {
    keys_[i] = context.is_2d ? (frame.id[i] * 0x9E3779B9U) >> 26U
                             : depth_key(dot(to_glm(frame.position[i]) - view.eye, view.forward));
  });
  starts_.assign(std::size_t{1} << 16U, 0);
  for (const std::uint16_t key : keys_) ++starts_[key];
  std::exclusive_scan(starts_.begin(), starts_.end(), starts_.begin(), 0U);
  order_.resize(frame.size());
  for (std::uint32_t i = 0; i < keys_.size(); ++i) order_[starts_[keys_[i]]++] = i;
  if (context.assets.has_isosurfaces) {
    std::erase_if(order_, [&](std::uint32_t i) {
      return context.assets.materials[frame.species[i]].in_isosurface;
    });
  }
  return order_;
}

}  // namespace shoal::render
