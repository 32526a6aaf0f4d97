#include "gpu/device/commands.hpp"

#include <algorithm>
#include <list>

#include "gpu/device/native.hpp"

namespace shoal::core::gpu {
namespace {

constexpr vk::ImageLayout kLayout = vk::ImageLayout::eGeneral;
constexpr auto kAnyStage = vk::PipelineStageFlagBits2::eAllCommands;
constexpr auto kAnyWrite = vk::AccessFlagBits2::eMemoryWrite;
constexpr auto kAnyAccess = vk::AccessFlagBits2::eMemoryRead | kAnyWrite;

/// A linear allocator of host-visible memory, reset after each submission.
class Staging {
 public:
  struct Piece {
    vk::Buffer buffer;
    std::size_t offset;
    std::uint8_t* data;
  };

  Piece take(const Device& device, std::size_t bytes) {
    bytes = (bytes + 63) / 64 * 64;
    auto block = std::ranges::find_if(blocks_, [&](Block& b) { return b.size - b.used >= bytes; });
    if (block == blocks_.end()) {
      const std::size_t size = std::max<std::size_t>(bytes + bytes / 8, 1U << 20U);
      block = blocks_.insert(block, {{device, size, true}, size});
    }
    const std::size_t offset = std::exchange(block->used, block->used + bytes);
    return {*block->memory.buffer, offset, block->memory.mapped + offset};
  }

  /// Keeps the blocks that were used, for the next submission.
  void take_back() {
    blocks_.remove_if([](const Block& block) { return block.used == 0; });
    for (Block& block : blocks_) block.used = 0;
  }

 private:
  struct Block {
    Buffer::Native memory;
    std::size_t size;
    std::size_t used = 0;
  };

  std::list<Block> blocks_;
};

vk::ImageSubresourceLayers layers_of(const Image& image, int level) {
  const vk::ImageSubresourceRange& whole = image.native().whole;
  return {whole.aspectMask, static_cast<std::uint32_t>(level), 0, whole.layerCount};
}

vk::Extent2D extent_of(const Image& image) {
  return {static_cast<std::uint32_t>(image.shape().width),
          static_cast<std::uint32_t>(image.shape().height)};
}

vk::BufferImageCopy copy_of(const Image& image, const Staging::Piece& piece) {
  return {.bufferOffset = piece.offset,
          .imageSubresource = layers_of(image, 0),
          .imageExtent = {extent_of(image).width, extent_of(image).height, 1}};
}

vk::RenderingAttachmentInfo attachment_of(const Image& image) {
  const bool is_kept = image.shape().sampling != Sampling::kNone ||
                       (image.shape().format != Format::kDepth && image.shape().samples == 1);
  return {.imageView = *image.native().view,
          .imageLayout = kLayout,
          .loadOp = vk::AttachmentLoadOp::eClear,
          .storeOp = is_kept ? vk::AttachmentStoreOp::eStore : vk::AttachmentStoreOp::eDontCare};
}

}  // namespace

struct Commands::Native {
  explicit Native(const Device::Native& owner)
      : pool(owner.device, {.flags = vk::CommandPoolCreateFlagBits::eResetCommandBuffer,
                            .queueFamilyIndex = owner.family}),
        list(std::move(owner.device.allocateCommandBuffers(
            {.commandPool = *pool, .commandBufferCount = 1})[0])),
        stamps(owner.device, {.queryType = vk::QueryType::eTimestamp, .queryCount = kMostStamps}),
        done(owner.device, vk::FenceCreateInfo()) {
    begin();
  }

  void begin() {
    list.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    list.resetQueryPool(*stamps, 0, kMostStamps);
    stamps_used = 0;
  }

  [[nodiscard]] std::vector<double> read_stamps(double seconds_per_tick) const {
    if (stamps_used == 0) return {};
    constexpr std::size_t kSize = sizeof(std::uint64_t);
    using enum vk::QueryResultFlagBits;
    const std::vector ticks =
        stamps.getResults<std::uint64_t>(0, stamps_used, stamps_used * kSize, kSize, e64 | eWait)
            .second;
    std::vector<double> times(ticks.size());
    std::ranges::transform(ticks, times.begin(), [&](std::uint64_t tick) {
      return seconds_per_tick * static_cast<double>(static_cast<std::int64_t>(tick - ticks[0]));
    });
    return times;
  }

  /// The barrier between two dispatches. A step is many short ones, and this flushes fewer caches
  /// than `full_barrier`.
  void wait_for_dispatch() const {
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
  void wait(std::initializer_list<const Image*> overwritten = {}) {
    follows_dispatch = false;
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
                        .subresourceRange = image->native().whole});
    }
    list.pipelineBarrier2(
        vk::DependencyInfo().setMemoryBarriers(memory).setImageMemoryBarriers(images));
  }

  vk::raii::CommandPool pool;
  vk::raii::CommandBuffer list;
  vk::raii::QueryPool stamps;
  vk::raii::Fence done;
  std::uint32_t stamps_used = 0;
  bool follows_dispatch = false;
  Staging staging;
  vk::PipelineBindPoint point = vk::PipelineBindPoint::eCompute;
};

Commands::Commands(const Device& device)
    : device_(device),
      native_(attempt(device, [&] { return std::make_unique<Native>(device.native()); })) {}

Commands::~Commands() = default;

void* Commands::stage_bytes(Buffer& buffer, std::size_t bytes) {
  if (buffer.size() == 0) buffer = Buffer(device_, bytes);
  if (buffer.size() < bytes) buffer = Buffer(device_, bytes + bytes / 8);
  if (bytes == 0) return nullptr;
  const Staging::Piece piece = native_->staging.take(device_, bytes);
  native_->wait();
  native_->list.copyBuffer(piece.buffer, *buffer.native().buffer, {{piece.offset, 0, bytes}});
  return piece.data;
}

std::span<std::uint8_t> Commands::stage(const Image& image) {
  const ImageShape& shape = image.shape();
  const vk::Image handle = *image.native().image;
  const Staging::Piece piece = native_->staging.take(device_, shape.bytes());
  native_->wait({&image});
  native_->list.copyBufferToImage(piece.buffer, handle, kLayout, copy_of(image, piece));
  for (int level = 1; level < shape.levels(); ++level) {
    const auto corners = [&](int k) {
      return std::array{vk::Offset3D(), vk::Offset3D{shape.width >> k, shape.height >> k, 1}};
    };
    native_->wait();
    native_->list.blitImage(handle, kLayout, handle, kLayout,
                            {{layers_of(image, level - 1), corners(level - 1),
                              layers_of(image, level), corners(level)}},
                            vk::Filter::eLinear);
  }
  return {piece.data, shape.bytes()};
}

std::span<const std::uint8_t> Commands::download(const Image& image) {
  if (image.native().mapped != nullptr) return {image.native().mapped, image.shape().bytes()};
  const Staging::Piece piece = native_->staging.take(device_, image.shape().bytes());
  native_->wait();
  native_->list.copyImageToBuffer(*image.native().image, kLayout, piece.buffer,
                                  copy_of(image, piece));
  return {piece.data, image.shape().bytes()};
}

const void* Commands::download_bytes(const Buffer& buffer, std::size_t bytes) {
  if (bytes == 0) return nullptr;
  const Staging::Piece piece = native_->staging.take(device_, bytes);
  native_->wait();
  native_->list.copyBuffer(*buffer.native().buffer, piece.buffer, {{0, piece.offset, bytes}});
  return piece.data;
}

void Commands::copy(const Buffer& from, const Buffer& to, std::size_t bytes) {
  if (bytes == 0) return;
  native_->wait();
  native_->list.copyBuffer(*from.native().buffer, *to.native().buffer, {{0, 0, bytes}});
}

void Commands::clear(const Buffer& buffer, std::size_t bytes) {
  if (bytes == 0) return;
  native_->wait();
  native_->list.fillBuffer(*buffer.native().buffer, 0, bytes, 0);
}

void Commands::use(const Pipeline& pipeline) {
  native_->list.bindPipeline(native_->point, *pipeline.native().pipeline);
  if (native_->point == vk::PipelineBindPoint::eGraphics) cull(Cull::kNone, false);
}

void Commands::bind(std::uint32_t binding, const Buffer& buffer, Span bytes) {
  const vk::DescriptorBufferInfo part{*buffer.native().buffer, bytes.begin, bytes.size()};
  native_->list.pushDescriptorSetKHR(
      native_->point, *device_.native().layout, 0,
      vk::WriteDescriptorSet{.dstBinding = binding, .descriptorType = type_of_binding(binding)}
          .setBufferInfo(part));
}

void Commands::bind(std::uint32_t binding, const Image& image) {
  const vk::DescriptorImageInfo whole{*image.native().sampler, *image.native().view, kLayout};
  native_->list.pushDescriptorSetKHR(
      native_->point, *device_.native().layout, 0,
      vk::WriteDescriptorSet{.dstBinding = binding, .descriptorType = type_of_binding(binding)}
          .setImageInfo(whole));
}

void Commands::push(const void* constants, std::size_t bytes) {
  native_->list.pushConstants<std::uint8_t>(
      *device_.native().layout, kAllStages, 0,
      {static_cast<std::uint32_t>(bytes), static_cast<const std::uint8_t*>(constants)});
}

void Commands::dispatch(std::uint32_t groups) {
  if (native_->follows_dispatch) {
    native_->wait_for_dispatch();
  } else {
    native_->wait();
  }
  native_->list.dispatch(groups, 1, 1);
  native_->follows_dispatch = true;
}

void Commands::begin_pass(const Targets& targets) {
  native_->wait({targets.depth, targets.color, targets.resolved});
  const vk::RenderingAttachmentInfo depth = attachment_of(*targets.depth);
  vk::RenderingAttachmentInfo color;
  if (targets.color != nullptr) color = attachment_of(*targets.color);
  if (targets.resolved != nullptr) {
    color.setResolveMode(vk::ResolveModeFlagBits::eAverage)
        .setResolveImageView(*targets.resolved->native().view)
        .setResolveImageLayout(kLayout);
  }
  const vk::Rect2D area{.extent = extent_of(*targets.depth)};
  native_->list.beginRendering({.renderArea = area,
                                .layerCount = 1,
                                .colorAttachmentCount = targets.color != nullptr ? 1U : 0U,
                                .pColorAttachments = &color,
                                .pDepthAttachment = &depth});
  native_->list.setViewport(0, vk::Viewport{.width = static_cast<float>(area.extent.width),
                                            .height = static_cast<float>(area.extent.height),
                                            .maxDepth = 1});
  native_->list.setScissor(0, area);
  native_->point = vk::PipelineBindPoint::eGraphics;
  hasten();  // starts the clear early
}

void Commands::end_pass() {
  native_->list.endRendering();
  native_->point = vk::PipelineBindPoint::eCompute;
}

void Commands::cull(Cull faces, bool is_mirrored) {
  using enum vk::CullModeFlagBits;
  native_->list.setCullMode(std::array{eNone, eFront, eBack}[static_cast<std::size_t>(faces)]);
  native_->list.setFrontFace(is_mirrored ? vk::FrontFace::eClockwise
                                         : vk::FrontFace::eCounterClockwise);
}

void Commands::bind_streams(std::initializer_list<const Buffer*> streams) {
  std::uint32_t binding = 0;
  for (const Buffer* stream : streams) {
    native_->list.bindVertexBuffers(binding++, *stream->native().buffer, {0});
  }
}

void Commands::draw(Span vertices, Span instances) {
  native_->list.draw(vertices.size(), instances.size(), vertices.begin, instances.begin);
}

void Commands::draw(const Buffer& indices, const DrawCall& call) {
  native_->list.bindIndexBuffer(*indices.native().buffer, 0, vk::IndexType::eUint32);
  native_->list.drawIndexed(call.indices, call.instances, call.first_index, call.first_vertex,
                            call.first_instance);
}

void Commands::draw(const Buffer& indices, const Buffer& calls, std::size_t call) {
  native_->list.bindIndexBuffer(*indices.native().buffer, 0, vk::IndexType::eUint32);
  native_->list.drawIndexedIndirect(*calls.native().buffer, call * sizeof(DrawCall), 1,
                                    sizeof(DrawCall));
}

/// Vulkan has no command for this, but a timestamp makes Mesa start all the work before it.
void Commands::hasten() {
  if (device_.facts().is_software && native_->stamps_used < kMostStamps) stamp();
}

void Commands::stamp() {
  if (device_.native().seconds_per_tick == 0) return;
  native_->list.writeTimestamp2(kAnyStage, *native_->stamps, native_->stamps_used++);
}

std::vector<double> Commands::submit() {
  const Device::Native& owner = device_.native();
  return attempt(device_, [&] {
    native_->wait();
    native_->list.end();
    {
      const std::scoped_lock lock(owner.queue_mutex);
      owner.queue.submit(vk::SubmitInfo().setCommandBuffers(*native_->list), *native_->done);
    }
    static_cast<void>(owner.device.waitForFences(*native_->done, VK_TRUE, UINT64_MAX));
    owner.device.resetFences(*native_->done);
    std::vector<double> times = native_->read_stamps(owner.seconds_per_tick);
    native_->staging.take_back();
    native_->begin();
    return times;
  });
}

}  // namespace shoal::core::gpu
