#include "gpu/device/resources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/base/device_error.hpp"
#include "core/base/text.hpp"
#include "gpu/device/native.hpp"

namespace shoal::gpu {
namespace {

using Property = vk::MemoryPropertyFlagBits;

constexpr vk::MemoryPropertyFlags kMappable = Property::eHostVisible | Property::eHostCoherent;

[[noreturn]] void throw_out_of_memory(const Device& device, std::size_t bytes) {
  throw DeviceError(fmt::format("{}: out of memory while allocating {}; {}", device.info().name,
                                format_bytes(static_cast<double>(bytes)), kOutOfMemoryAdvice));
}

/// Allocates from the first memory type in `choices` that has space.
vk::raii::DeviceMemory allocate(const Device& device, const vk::MemoryRequirements& requirements,
                                std::initializer_list<vk::MemoryPropertyFlags> choices,
                                bool has_address = false) {
  const vk::PhysicalDeviceMemoryProperties memory = device.native().physical.getMemoryProperties();
  const vk::MemoryAllocateFlagsInfo flags{.flags = vk::MemoryAllocateFlagBits::eDeviceAddress};
  for (const vk::MemoryPropertyFlags wanted : choices) {
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      const bool fits = ((requirements.memoryTypeBits >> type) & 1U) != 0 &&
                        (memory.memoryTypes[type].propertyFlags & wanted) == wanted;
      try {
        if (!fits) continue;
        return device.native().device.allocateMemory({.pNext = has_address ? &flags : nullptr,
                                                      .allocationSize = requirements.size,
                                                      .memoryTypeIndex = type});
      } catch (const vk::SystemError&) {
        continue;
      }
    }
  }
  throw_out_of_memory(device, requirements.size);
}

vk::ImageUsageFlags usage_of(const ImageDesc& desc) {
  using enum vk::ImageUsageFlagBits;
  const bool is_read = desc.sampling != Sampling::kNone;
  if (desc.format == Format::kDepth32) {
    return is_read ? eDepthStencilAttachment | eSampled : eDepthStencilAttachment;
  }
  return eTransferSrc | (is_read ? eSampled | eTransferDst : eColorAttachment);
}

vk::SamplerCreateInfo sampler_of(Sampling sampling) {
  using enum vk::SamplerAddressMode;
  if (sampling == Sampling::kNearest) return {};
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
  if (bytes > device.info().max_buffer_bytes) throw_out_of_memory(device, bytes);
  const vk::raii::Device& owner = device.native().device;
  translate_errors(device, [&] {
    buffer = owner.createBuffer({.size = bytes,
                                 .usage = eTransferSrc | eTransferDst |
                                          (is_for_staging ? vk::BufferUsageFlags() : kAnyUse)});
    const vk::MemoryRequirements requirements = buffer.getMemoryRequirements();
    memory = is_for_staging
                 ? allocate(device, requirements, {kMappable | Property::eHostCached, kMappable})
                 : allocate(device, requirements, {Property::eDeviceLocal}, true);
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

int ImageDesc::mip_levels() const {
  if (sampling != Sampling::kRepeat && sampling != Sampling::kRepeatArray) return 1;
  return static_cast<int>(std::bit_width(static_cast<unsigned>(std::min(width, height))));
}

Image::Image(const Device& device, const ImageDesc& desc) : desc_(desc) {
  const vk::raii::Device& owner = device.native().device;
  const auto native = std::make_shared<Native>();
  native->subresources = {.aspectMask = desc.format == Format::kDepth32
                                            ? vk::ImageAspectFlagBits::eDepth
                                            : vk::ImageAspectFlagBits::eColor,
                          .levelCount = static_cast<std::uint32_t>(desc.mip_levels()),
                          .layerCount = static_cast<std::uint32_t>(desc.layers)};
  // A software driver renders into host memory, so map the image instead of copying it.
  const bool is_mapped = device.info().is_software && desc.format == Format::kRgba8Srgb &&
                         desc.sampling == Sampling::kNone && desc.samples == 1;
  native->image =
      owner.createImage({.imageType = vk::ImageType::e2D,
                         .format = to_native(desc.format),
                         .extent = {static_cast<std::uint32_t>(desc.width),
                                    static_cast<std::uint32_t>(desc.height), 1},
                         .mipLevels = native->subresources.levelCount,
                         .arrayLayers = native->subresources.layerCount,
                         .samples = static_cast<vk::SampleCountFlagBits>(desc.samples),
                         .tiling = is_mapped ? vk::ImageTiling::eLinear : vk::ImageTiling::eOptimal,
                         .usage = usage_of(desc)});
  native->memory = allocate(device, native->image.getMemoryRequirements(),
                            {is_mapped ? kMappable : Property::eDeviceLocal, {}});
  native->image.bindMemory(*native->memory, 0);
  if (is_mapped) {
    const vk::SubresourceLayout rows =
        native->image.getSubresourceLayout({native->subresources.aspectMask});
    if (rows.rowPitch * desc.height == desc.bytes()) {
      native->mapped =
          static_cast<std::uint8_t*>(native->memory.mapMemory(rows.offset, desc.bytes()));
    }
  }
  native->view = owner.createImageView({.image = *native->image,
                                        .viewType = desc.sampling == Sampling::kRepeatArray
                                                        ? vk::ImageViewType::e2DArray
                                                        : vk::ImageViewType::e2D,
                                        .format = to_native(desc.format),
                                        .subresourceRange = native->subresources});
  if (desc.sampling != Sampling::kNone) {
    native->sampler = owner.createSampler(sampler_of(desc.sampling));
  }
  native_ = native;
}

}  // namespace shoal::gpu
