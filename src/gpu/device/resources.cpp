#include "gpu/device/resources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/base/device_error.hpp"
#include "core/base/text.hpp"
#include "gpu/device/native.hpp"

namespace shoal::core::gpu {
namespace {

using Property = vk::MemoryPropertyFlagBits;

constexpr vk::MemoryPropertyFlags kMappable = Property::eHostVisible | Property::eHostCoherent;

[[noreturn]] void fail_for_room(const Device& device, std::size_t bytes) {
  throw DeviceError(fmt::format("{}: out of memory while allocating {}; {}", device.facts().name,
                                format_bytes(static_cast<double>(bytes)), kRemedyForRoom));
}

/// Allocates from the first memory type in `choices` that has space.
vk::raii::DeviceMemory allocate(const Device& device, const vk::MemoryRequirements& needs,
                                std::initializer_list<vk::MemoryPropertyFlags> choices,
                                bool has_address = false) {
  const vk::PhysicalDeviceMemoryProperties memory = device.native().physical.getMemoryProperties();
  const vk::MemoryAllocateFlagsInfo flags{.flags = vk::MemoryAllocateFlagBits::eDeviceAddress};
  for (const vk::MemoryPropertyFlags wanted : choices) {
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      const bool fits = ((needs.memoryTypeBits >> type) & 1U) != 0 &&
                        (memory.memoryTypes[type].propertyFlags & wanted) == wanted;
      try {
        if (!fits) continue;
        return device.native().device.allocateMemory({.pNext = has_address ? &flags : nullptr,
                                                      .allocationSize = needs.size,
                                                      .memoryTypeIndex = type});
      } catch (const vk::SystemError&) {
        continue;
      }
    }
  }
  fail_for_room(device, needs.size);
}

vk::ImageUsageFlags usage_of(const ImageShape& shape) {
  using enum vk::ImageUsageFlagBits;
  const bool is_read = shape.sampling != Sampling::kNone;
  if (shape.format == Format::kDepth) {
    return is_read ? eDepthStencilAttachment | eSampled : eDepthStencilAttachment;
  }
  return eTransferSrc | (is_read ? eSampled | eTransferDst : eColorAttachment);
}

vk::SamplerCreateInfo sampler_of(Sampling sampling) {
  using enum vk::SamplerAddressMode;
  if (sampling == Sampling::kTexels) return {};
  const bool is_shadow = sampling == Sampling::kShadow;
  const vk::SamplerAddressMode across = is_shadow ? eClampToBorder : eRepeat;
  return {.magFilter = vk::Filter::eLinear,
          .minFilter = vk::Filter::eLinear,
          .mipmapMode = vk::SamplerMipmapMode::eNearest,
          .addressModeU = across,
          .addressModeV = sampling == Sampling::kPanorama ? eClampToEdge : across,
          .compareEnable = is_shadow ? VK_TRUE : VK_FALSE,
          .compareOp = vk::CompareOp::eGreaterOrEqual,
          .maxLod = VK_LOD_CLAMP_NONE,
          .borderColor = vk::BorderColor::eFloatTransparentBlack};
}

}  // namespace

vk::Format to_native(Format format) {
  using enum vk::Format;
  constexpr std::array kFormats = {eR8G8B8A8Unorm, eR8G8B8A8Srgb, eE5B9G9R9UfloatPack32,
                                   eD32Sfloat};
  return kFormats[static_cast<std::size_t>(format)];
}

Buffer::Native::Native(const Device& device, std::size_t bytes, bool is_for_staging) {
  using enum vk::BufferUsageFlagBits;
  constexpr vk::BufferUsageFlags kAnyUse = eUniformBuffer | eStorageBuffer | eVertexBuffer |
                                           eIndexBuffer | eIndirectBuffer | eShaderDeviceAddress;
  if (bytes > device.facts().largest_buffer) fail_for_room(device, bytes);
  const vk::raii::Device& owner = device.native().device;
  attempt(device, [&] {
    buffer = owner.createBuffer({.size = bytes,
                                 .usage = eTransferSrc | eTransferDst |
                                          (is_for_staging ? vk::BufferUsageFlags() : kAnyUse)});
    const vk::MemoryRequirements needs = buffer.getMemoryRequirements();
    memory = is_for_staging
                 ? allocate(device, needs, {kMappable | Property::eHostCached, kMappable})
                 : allocate(device, needs, {Property::eDeviceLocal}, true);
    buffer.bindMemory(*memory, 0);
    if (is_for_staging) {
      mapped = static_cast<std::uint8_t*>(memory.mapMemory(0, bytes));
    } else {
      address = owner.getBufferAddress({.buffer = *buffer});
    }
  });
}

Buffer::Buffer(const Device& device, std::size_t bytes)
    : native_(std::make_shared<Native>(device, std::max<std::size_t>(bytes, 64), false)),
      size_(std::max<std::size_t>(bytes, 64)) {}

Address Buffer::address() const { return native_ ? native_->address : 0; }

int ImageShape::levels() const {
  if (sampling != Sampling::kTiles && sampling != Sampling::kLayers) return 1;
  return static_cast<int>(std::bit_width(static_cast<unsigned>(std::min(width, height))));
}

Image::Image(const Device& device, const ImageShape& shape) : shape_(shape) {
  const vk::raii::Device& owner = device.native().device;
  const auto native = std::make_shared<Native>();
  native->whole = {.aspectMask = shape.format == Format::kDepth ? vk::ImageAspectFlagBits::eDepth
                                                                : vk::ImageAspectFlagBits::eColor,
                   .levelCount = static_cast<std::uint32_t>(shape.levels()),
                   .layerCount = static_cast<std::uint32_t>(shape.layers)};
  // A software driver renders into host memory, so map the image instead of copying it.
  const bool is_mapped = device.facts().is_software && shape.format == Format::kColor &&
                         shape.sampling == Sampling::kNone && shape.samples == 1;
  native->image =
      owner.createImage({.imageType = vk::ImageType::e2D,
                         .format = to_native(shape.format),
                         .extent = {static_cast<std::uint32_t>(shape.width),
                                    static_cast<std::uint32_t>(shape.height), 1},
                         .mipLevels = native->whole.levelCount,
                         .arrayLayers = native->whole.layerCount,
                         .samples = static_cast<vk::SampleCountFlagBits>(shape.samples),
                         .tiling = is_mapped ? vk::ImageTiling::eLinear : vk::ImageTiling::eOptimal,
                         .usage = usage_of(shape)});
  native->memory = allocate(device, native->image.getMemoryRequirements(),
                            {is_mapped ? kMappable : Property::eDeviceLocal, {}});
  native->image.bindMemory(*native->memory, 0);
  if (is_mapped) {
    const vk::SubresourceLayout rows =
        native->image.getSubresourceLayout({native->whole.aspectMask});
    if (rows.rowPitch * shape.height == shape.bytes()) {
      native->mapped =
          static_cast<std::uint8_t*>(native->memory.mapMemory(rows.offset, shape.bytes()));
    }
  }
  native->view = owner.createImageView({.image = *native->image,
                                        .viewType = shape.sampling == Sampling::kLayers
                                                        ? vk::ImageViewType::e2DArray
                                                        : vk::ImageViewType::e2D,
                                        .format = to_native(shape.format),
                                        .subresourceRange = native->whole});
  if (shape.sampling != Sampling::kNone) {
    native->sampler = owner.createSampler(sampler_of(shape.sampling));
  }
  native_ = native;
}

}  // namespace shoal::core::gpu
