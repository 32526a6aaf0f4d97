#include "gpu/device/command_list.hpp"

#include <algorithm>
#include <list>

#include "gpu/device/native.hpp"

namespace shoal::gpu {

/// A linear allocator of host-visible memory, reset after each submission.
class StagingAllocator {
 public:
  struct Allocation {
    vk::Buffer buffer;
    std::size_t offset;
    std::uint8_t* data;
  };

  Allocation allocate(const Device& device, std::size_t bytes) {
    bytes = (bytes + 63) / 64 * 64;
    auto block = std::ranges::find_if(blocks_, [&](Block& b) { return b.size - b.used >= bytes; });
    if (block == blocks_.end()) {
      const std::size_t size = std::max<std::size_t>(bytes + bytes / 8, 1U << 20U);
      block = blocks_.emplace(block, device, size);
    }
    const std::size_t offset = std::exchange(block->used, block->used + bytes);
    return {*block->memory.buffer, offset, block->memory.mapped + offset};
  }

  /// Keeps the blocks that were used, for the next submission.
  void reset() {
    blocks_.remove_if([](const Block& block) { return block.used == 0; });
    for (Block& block : blocks_) block.used = 0;
  }

 private:
  struct Block {
    Block(const Device& device, std::size_t bytes) : memory(device, bytes, true), size(bytes) {}

    Buffer::Native memory;
    std::size_t size;
    std::size_t used = 0;
  };

  std::list<Block> blocks_;
};

namespace {

constexpr vk::ImageLayout kLayout = vk::ImageLayout::eGeneral;
constexpr auto kAnyStage = vk::PipelineStageFlagBits2::eAllCommands;
constexpr auto kAnyWrite = vk::AccessFlagBits2::eMemoryWrite;
constexpr auto kAnyAccess = vk::AccessFlagBits2::eMemoryRead | kAnyWrite;

vk::ImageSubresourceLayers layers_of(const Image& image, int level) {
  const vk::ImageSubresourceRange& full = image.native().subresources;
  return {full.aspectMask, static_cast<std::uint32_t>(level), 0, full.layerCount};
}

vk::Extent2D extent_of(const Image& image) {
  return {static_cast<std::uint32_t>(image.desc().width),
          static_cast<std::uint32_t>(image.desc().height)};
}

vk::BufferImageCopy copy_region(const Image& image,
                                const StagingAllocator::Allocation& allocation) {
  return {.bufferOffset = allocation.offset,
          .imageSubresource = layers_of(image, 0),
          .imageExtent = {extent_of(image).width, extent_of(image).height, 1}};
}

vk::RenderingAttachmentInfo attachment_of(const Attachment& target) {
  if (target.image == nullptr) return {};
  const ImageDesc& desc = target.image->desc();
  const bool is_depth = desc.format == Format::kDepth;
  const bool is_stored = desc.sampling != Sampling::kNone || (!is_depth && desc.samples == 1);
  vk::RenderingAttachmentInfo info{
      .imageView = *target.image->native().view,
      .imageLayout = kLayout,
      .loadOp = vk::AttachmentLoadOp::eClear,
      .storeOp = is_stored ? vk::AttachmentStoreOp::eStore : vk::AttachmentStoreOp::eDontCare};
  if (target.resolved == nullptr) return info;
  using enum vk::ResolveModeFlagBits;
  return info.setResolveMode(is_depth ? eSampleZero : eAverage)
      .setResolveImageView(*target.resolved->native().view)
      .setResolveImageLayout(kLayout);
}

}  // namespace

struct CommandList::Native {
  explicit Native(const Device::Native& owner)
      : pool(owner.device, {.flags = vk::CommandPoolCreateFlagBits::eResetCommandBuffer,
                            .queueFamilyIndex = owner.queue_family}),
        list(std::move(owner.device.allocateCommandBuffers(
            {.commandPool = *pool, .commandBufferCount = 1})[0])),
        timestamps(owner.device,
                   {.queryType = vk::QueryType::eTimestamp, .queryCount = kMaxTimestamps}),
        fence(owner.device, vk::FenceCreateInfo()) {
    begin();
  }

  void begin() {
    list.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    list.resetQueryPool(*timestamps, 0, kMaxTimestamps);
    timestamps_used = 0;
  }

  [[nodiscard]] std::vector<double> read_timestamps(double seconds_per_tick) const {
    if (timestamps_used == 0) return {};
    constexpr std::size_t kSize = sizeof(std::uint64_t);
    using enum vk::QueryResultFlagBits;
    const std::vector ticks =
        timestamps
            .getResults<std::uint64_t>(0, timestamps_used, timestamps_used * kSize, kSize,
                                       e64 | eWait)
            .second;
    std::vector<double> times(ticks.size());
    std::ranges::transform(ticks, times.begin(), [&](std::uint64_t tick) {
      return seconds_per_tick * static_cast<double>(static_cast<std::int64_t>(tick - ticks[0]));
    });
    return times;
  }

  /// The barrier between two dispatches. A step is many short ones, and this flushes fewer caches
  /// than `full_barrier`.
  void compute_barrier() const {
    using Access = vk::AccessFlagBits2;
    constexpr auto kCompute = vk::PipelineStageFlagBits2::eComputeShader;
    const vk::MemoryBarrier2 memory{.srcStageMask = kCompute,
                                    .srcAccessMask = Access::eShaderWrite,
                                    .dstStageMask = kCompute,
                                    .dstAccessMask = Access::eShaderRead | Access::eShaderWrite};
    list.pipelineBarrier2(vk::DependencyInfo().setMemoryBarriers(memory));
  }

  /// Waits for all earlier commands, and discards the contents of `overwritten`. A global barrier
  /// is as fast as precise ones here, since a frame is a few long passes that each need the last.
  void full_barrier(std::initializer_list<const Image*> overwritten = {}) {
    last = Command::kOther;
    const vk::MemoryBarrier2 memory{.srcStageMask = kAnyStage,
                                    .srcAccessMask = kAnyWrite,
                                    .dstStageMask = kAnyStage | vk::PipelineStageFlagBits2::eHost,
                                    .dstAccessMask = kAnyAccess | vk::AccessFlagBits2::eHostRead};
    std::vector<vk::ImageMemoryBarrier2> images;
    for (const Image* image : overwritten) {
      if (image == nullptr) continue;
      images.push_back({.srcStageMask = kAnyStage,
                        .srcAccessMask = kAnyWrite,
                        .dstStageMask = kAnyStage,
                        .dstAccessMask = kAnyAccess,
                        .newLayout = kLayout,
                        .image = *image->native().image,
                        .subresourceRange = image->native().subresources});
    }
    list.pipelineBarrier2(
        vk::DependencyInfo().setMemoryBarriers(memory).setImageMemoryBarriers(images));
  }

  vk::raii::CommandPool pool;
  vk::raii::CommandBuffer list;
  vk::raii::QueryPool timestamps;
  vk::raii::Fence fence;
  std::uint32_t timestamps_used = 0;
  enum class Command { kDispatch, kClear, kOther } last = Command::kOther;
  bool is_running = false;
  StagingAllocator staging;
  vk::PipelineBindPoint bind_point = vk::PipelineBindPoint::eCompute;
};

CommandList::CommandList(const Device& device)
    : device_(device),
      native_(translate_errors(device, [&] { return std::make_unique<Native>(device.native()); })) {
}

CommandList::~CommandList() {
  if (!native_->is_running || !is_same_process()) return;
  const vk::raii::Device& device = device_.native().device;
  // The C function, as a lost device is no reason to throw here.
  const VkFence fence = *native_->fence;  // NOLINT(misc-misplaced-const)
  device.getDispatcher()->vkWaitForFences(*device, 1, &fence, VK_TRUE, UINT64_MAX);
}

void* CommandList::stage_bytes(Buffer& buffer, std::size_t bytes) {
  if (buffer.size() == 0) buffer = Buffer(device_, bytes);
  if (buffer.size() < bytes) buffer = Buffer(device_, bytes + bytes / 8);
  if (bytes == 0) return nullptr;
  const StagingAllocator::Allocation allocation = native_->staging.allocate(device_, bytes);
  native_->full_barrier();
  native_->list.copyBuffer(allocation.buffer, *buffer.native().buffer,
                           {{allocation.offset, 0, bytes}});
  return allocation.data;
}

std::span<std::uint8_t> CommandList::stage(const Image& image) {
  const ImageDesc& desc = image.desc();
  const vk::Image handle = *image.native().image;
  const StagingAllocator::Allocation allocation = native_->staging.allocate(device_, desc.bytes());
  native_->full_barrier({&image});
  native_->list.copyBufferToImage(allocation.buffer, handle, kLayout,
                                  copy_region(image, allocation));
  for (int level = 1; level < desc.mip_levels(); ++level) {
    const auto corners = [&](int k) {
      return std::array{vk::Offset3D(), vk::Offset3D{desc.width >> k, desc.height >> k, 1}};
    };
    native_->full_barrier();
    native_->list.blitImage(handle, kLayout, handle, kLayout,
                            {{layers_of(image, level - 1), corners(level - 1),
                              layers_of(image, level), corners(level)}},
                            vk::Filter::eLinear);
  }
  return {allocation.data, desc.bytes()};
}

std::span<const std::uint8_t> CommandList::download(const Image& image) {
  if (image.native().mapped != nullptr) return {image.native().mapped, image.desc().bytes()};
  const StagingAllocator::Allocation allocation =
      native_->staging.allocate(device_, image.desc().bytes());
  native_->full_barrier();
  native_->list.copyImageToBuffer(*image.native().image, kLayout, allocation.buffer,
                                  copy_region(image, allocation));
  return {allocation.data, image.desc().bytes()};
}

const void* CommandList::download_bytes(const Buffer& buffer, std::size_t bytes) {
  if (bytes == 0) return nullptr;
  const StagingAllocator::Allocation allocation = native_->staging.allocate(device_, bytes);
  native_->full_barrier();
  native_->list.copyBuffer(*buffer.native().buffer, allocation.buffer,
                           {{0, allocation.offset, bytes}});
  return allocation.data;
}

void CommandList::copy(const Buffer& from, const Buffer& to, std::size_t bytes) {
  if (bytes == 0) return;
  native_->full_barrier();
  native_->list.copyBuffer(*from.native().buffer, *to.native().buffer, {{0, 0, bytes}});
}

void CommandList::clear(const Buffer& buffer, std::size_t bytes) {
  if (bytes == 0) return;
  if (native_->last != Native::Command::kClear) native_->full_barrier();
  native_->list.fillBuffer(*buffer.native().buffer, 0, bytes, 0);
  native_->last = Native::Command::kClear;
}

void CommandList::bind_pipeline(const Pipeline& pipeline) {
  native_->list.bindPipeline(native_->bind_point, *pipeline.native().pipeline);
  if (native_->bind_point == vk::PipelineBindPoint::eGraphics)
    set_cull_mode(CullMode::kNone, false);
}

void CommandList::bind(std::uint32_t binding, const Buffer& buffer, IndexRange bytes) {
  const vk::DescriptorBufferInfo part{*buffer.native().buffer, bytes.begin, bytes.size()};
  native_->list.pushDescriptorSetKHR(
      native_->bind_point, *device_.native().layout, 0,
      vk::WriteDescriptorSet{.dstBinding = binding, .descriptorType = type_of_binding(binding)}
          .setBufferInfo(part));
}

void CommandList::bind(std::uint32_t binding, const Image& image) {
  const vk::DescriptorImageInfo full{*image.native().sampler, *image.native().view, kLayout};
  native_->list.pushDescriptorSetKHR(
      native_->bind_point, *device_.native().layout, 0,
      vk::WriteDescriptorSet{.dstBinding = binding, .descriptorType = type_of_binding(binding)}
          .setImageInfo(full));
}

void CommandList::push_constants(const void* constants, std::size_t bytes) {
  native_->list.pushConstants<std::uint8_t>(
      *device_.native().layout, kAllStages, 0,
      {static_cast<std::uint32_t>(bytes), static_cast<const std::uint8_t*>(constants)});
}

void CommandList::dispatch(std::uint32_t groups, std::uint32_t rows) {
  if (native_->last == Native::Command::kDispatch) {
    native_->compute_barrier();
  } else {
    native_->full_barrier();
  }
  native_->list.dispatch(groups, rows, 1);
  native_->last = Native::Command::kDispatch;
  ++device_.native().dispatches;
}

void CommandList::begin_pass(const Attachments& targets) {
  const auto& [depth, color, data] = targets;
  native_->full_barrier(
      {depth.image, depth.resolved, color.image, color.resolved, data.image, data.resolved});
  const vk::RenderingAttachmentInfo depth_info = attachment_of(depth);
  const std::array colors = {attachment_of(color), attachment_of(data)};
  const vk::Rect2D area{.extent = extent_of(*depth.image)};
  native_->list.beginRendering(
      {.renderArea = area,
       .layerCount = 1,
       .colorAttachmentCount = color.image == nullptr ? 0U : (data.image == nullptr ? 1U : 2U),
       .pColorAttachments = colors.data(),
       .pDepthAttachment = &depth_info});
  native_->list.setViewport(0, vk::Viewport{.width = static_cast<float>(area.extent.width),
                                            .height = static_cast<float>(area.extent.height),
                                            .maxDepth = 1});
  native_->list.setScissor(0, area);
  native_->bind_point = vk::PipelineBindPoint::eGraphics;
  split_pass();  // starts the clear early
}

void CommandList::end_pass() {
  native_->list.endRendering();
  native_->bind_point = vk::PipelineBindPoint::eCompute;
}

void CommandList::set_cull_mode(CullMode faces, bool is_mirrored) {
  using enum vk::CullModeFlagBits;
  native_->list.setCullMode(std::array{eNone, eFront, eBack}[static_cast<std::size_t>(faces)]);
  native_->list.setFrontFace(is_mirrored ? vk::FrontFace::eClockwise
                                         : vk::FrontFace::eCounterClockwise);
}

void CommandList::bind_vertex_buffers(std::initializer_list<const Buffer*> streams) {
  std::uint32_t binding = 0;
  for (const Buffer* stream : streams) {
    native_->list.bindVertexBuffers(binding++, *stream->native().buffer, {0});
  }
}

void CommandList::draw(IndexRange vertices, IndexRange instances) {
  native_->list.draw(vertices.size(), instances.size(), vertices.begin, instances.begin);
}

void CommandList::draw(const Buffer& indices, const DrawCall& call) {
  native_->list.bindIndexBuffer(*indices.native().buffer, 0, vk::IndexType::eUint32);
  native_->list.drawIndexed(call.indices, call.instances, call.first_index, call.first_vertex,
                            call.first_instance);
}

void CommandList::draw(const Buffer& indices, const Buffer& calls, std::size_t call) {
  native_->list.bindIndexBuffer(*indices.native().buffer, 0, vk::IndexType::eUint32);
  native_->list.drawIndexedIndirect(*calls.native().buffer, call * sizeof(DrawCall), 1,
                                    sizeof(DrawCall));
}

/// Vulkan has no command for this, but a timestamp makes Mesa start all the work before it.
void CommandList::split_pass() {
  if (device_.info().is_software && native_->timestamps_used < kMaxTimestamps) write_timestamp();
}

void CommandList::write_timestamp() {
  if (device_.native().seconds_per_tick == 0) return;
  native_->list.writeTimestamp2(kAnyStage, *native_->timestamps, native_->timestamps_used++);
}

void CommandList::start() {
  require_same_process();
  const Device::Native& owner = device_.native();
  translate_errors(device_, [&] {
    native_->full_barrier();
    native_->list.end();
    const std::scoped_lock lock(owner.queue_mutex);
    owner.queue.submit(vk::SubmitInfo().setCommandBuffers(*native_->list), *native_->fence);
    native_->is_running = true;
  });
}

std::vector<double> CommandList::submit() {
  start();
  ++device_.native().round_trips;
  return wait();
}

std::vector<double> CommandList::wait() {
  if (!std::exchange(native_->is_running, false)) return {};
  require_same_process();
  const Device::Native& owner = device_.native();
  return translate_errors(device_, [&] {
    static_cast<void>(owner.device.waitForFences(*native_->fence, VK_TRUE, UINT64_MAX));
    owner.device.resetFences(*native_->fence);
    std::vector<double> times = native_->read_timestamps(owner.seconds_per_tick);
    native_->staging.reset();
    native_->begin();
    return times;
  });
}

}  // namespace shoal::gpu
