#include "gpu/device/resources.hpp"

#include <algorithm>
#include <bit>

#include "gpu/device/native.hpp"

namespace shoal::gpu {
namespace {

using Property = vk::MemoryPropertyFlagBits;

constexpr vk::MemoryPropertyFlags kMappable = Property::eHostVisible | Property::eHostCoherent;

vk::ImageUsageFlags usage_of(const ImageDesc& desc) {
  using enum vk::ImageUsageFlagBits;
  const bool is_read = desc.sampling != Sampling::kNone;
  if (desc.format == Format::kDepth) {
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

vk::Format to_native(const Device& device, Format format) {
  if (format == Format::kDepth) return device.native().depth_format;
  using enum vk::Format;
  constexpr std::array kFormats = {eR8G8B8A8Unorm, eR8G8B8A8Srgb, eE5B9G9R9UfloatPack32,
                                   eR16G16B16A16Sfloat};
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
    vk::MemoryRequirements requirements = buffer.getMemoryRequirements();
    // Shaders load whole quads, and the host reads any type.
    requirements.alignment = std::max<vk::DeviceSize>(requirements.alignment, 256);
    memory = is_for_staging ? MemoryPool::Range(device, requirements, MemoryUse::kMapped,
                                                {kMappable | Property::eHostCached, kMappable})
                            : MemoryPool::Range(device, requirements, MemoryUse::kBuffer,
                                                {Property::eDeviceLocal});
    buffer.bindMemory(memory.memory(), memory.offset());
    if (is_for_staging) {
      mapped = memory.mapped();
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

Image::Image(const Device& device, const ImageDesc& desc)
    : native_(translate_errors(device, [&] { return create(device, desc); })), desc_(desc) {}

std::shared_ptr<const Image::Native> Image::create(const Device& device, const ImageDesc& desc) {
  const vk::raii::Device& owner = device.native().device;
  auto native = std::make_shared<Native>();
  native->subresources = {.aspectMask = desc.format == Format::kDepth
                                            ? vk::ImageAspectFlagBits::eDepth
                                            : vk::ImageAspectFlagBits::eColor,
                          .levelCount = static_cast<std::uint32_t>(desc.mip_levels()),
                          .layerCount = static_cast<std::uint32_t>(desc.layers)};
  // A software driver renders into host memory, so map the image instead of copying it.
  const bool is_mapped = device.info().is_software && desc.format != Format::kDepth &&
                         desc.sampling == Sampling::kNone && desc.samples == 1;
  native->image =
      owner.createImage({.imageType = vk::ImageType::e2D,
                         .format = to_native(device, desc.format),
                         .extent = {static_cast<std::uint32_t>(desc.width),
                                    static_cast<std::uint32_t>(desc.height), 1},
                         .mipLevels = native->subresources.levelCount,
                         .arrayLayers = native->subresources.layerCount,
                         .samples = static_cast<vk::SampleCountFlagBits>(desc.samples),
                         .tiling = is_mapped ? vk::ImageTiling::eLinear : vk::ImageTiling::eOptimal,
                         .usage = usage_of(desc)});
  const vk::MemoryRequirements requirements = native->image.getMemoryRequirements();
  native->memory = is_mapped
                       ? MemoryPool::Range(device, requirements, MemoryUse::kMapped, {kMappable})
                       : MemoryPool::Range(device, requirements, MemoryUse::kImage,
                                           {Property::eDeviceLocal, {}});
  native->image.bindMemory(native->memory.memory(), native->memory.offset());
  if (is_mapped) {
    const vk::SubresourceLayout rows =
        native->image.getSubresourceLayout({native->subresources.aspectMask});
    if (rows.rowPitch * desc.height == desc.bytes()) {
      native->mapped = native->memory.mapped() + rows.offset;
    }
  }
  native->view = owner.createImageView({.image = *native->image,
                                        .viewType = desc.sampling == Sampling::kRepeatArray
                                                        ? vk::ImageViewType::e2DArray
                                                        : vk::ImageViewType::e2D,
                                        .format = to_native(device, desc.format),
                                        .subresourceRange = native->subresources});
  if (desc.sampling != Sampling::kNone) {
    native->sampler = owner.createSampler(sampler_of(desc.sampling));
  }
  return native;
}

}  // namespace shoal::gpu
