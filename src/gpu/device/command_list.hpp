#pragma once

#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

#include "core/base/thread_pool.hpp"
#include "gpu/device/pipeline.hpp"
#include "gpu/device/resources.hpp"

namespace shoal::gpu {

struct Attachment {
  const Image* image = nullptr;
  const Image* resolved = nullptr;  ///< gets the mean of its samples or, for depth, the first
};

/// The images that a pass clears to zero and draws to.
struct Attachments {
  Attachment depth;
  Attachment color;
  Attachment data;
};

/// Which faces are culled. Front faces are counterclockwise in the image.
enum class CullMode { kNone, kFront, kBack };

/// The arguments of one indexed draw, as a shader may write them.
struct DrawCall {
  std::uint32_t indices = 0;
  std::uint32_t instances = 1;
  std::uint32_t first_index = 0;
  std::int32_t first_vertex = 0;
  std::uint32_t first_instance = 0;
};

/// A command buffer with automatic barriers: each copy, dispatch and pass sees the results of all
/// that was recorded before it. Resources must stay alive until `submit` returns.
class CommandList {
 public:
  explicit CommandList(const Device& device);
  CommandList(const CommandList&) = delete;
  CommandList& operator=(const CommandList&) = delete;
  ~CommandList();

  [[nodiscard]] const Device& device() const { return device_; }

  /// Returns staging memory to fill before `submit`. Reallocates the buffer if it is too small.
  template <class T>
  std::span<T> stage(Buffer& buffer, std::size_t count) {
    return {static_cast<T*>(stage_bytes(buffer, count * sizeof(T))), count};
  }
  template <class Items>
  void upload(Buffer& buffer, const Items& items) {
    using Item = typename Items::value_type;
    const std::span<Item> staged = stage<Item>(buffer, items.size());
    if (!items.empty()) std::memcpy(staged.data(), items.data(), staged.size_bytes());
  }
  /// Returns staging memory for an image's layers. Its mipmaps are generated from them.
  std::span<std::uint8_t> stage(const Image& image);
  /// The returned memory holds the image from `submit` until more is recorded.
  std::span<const std::uint8_t> download(const Image& image);
  /// Likewise, for the first `count` elements of a buffer.
  template <class T>
  std::span<const T> download(const Buffer& buffer, std::size_t count) {
    return {static_cast<const T*>(download_bytes(buffer, count * sizeof(T))), count};
  }
  void copy(const Buffer& from, const Buffer& to, std::size_t bytes);
  /// Consecutive clears share one barrier, and must be of different buffers.
  void clear(const Buffer& buffer, std::size_t bytes);

  /// Within a pass these bind for drawing, and outside one for dispatches.
  void bind_pipeline(const Pipeline& pipeline);
  void bind(std::uint32_t binding, const Buffer& buffer) {
    bind(binding, buffer, {0, buffer.size()});
  }
  void bind(std::uint32_t binding, const Buffer& buffer, IndexRange bytes);
  void bind(std::uint32_t binding, const Image& image);
  void push_constants(const void* constants, std::size_t bytes);

  void dispatch(std::uint32_t groups, std::uint32_t rows = 1);

  void begin_pass(const Attachments& targets);
  void end_pass();
  /// Applies until the next `bind_pipeline`.
  void set_cull_mode(CullMode faces, bool is_mirrored);
  void bind_vertex_buffers(std::initializer_list<const Buffer*> streams);
  void draw(IndexRange vertices, IndexRange instances = {0, 1});
  void draw(const Buffer& indices, const DrawCall& call);
  void draw(const Buffer& indices, const Buffer& calls, std::size_t call);
  /// A software driver bins a pass's triangles on one core before it rasterizes them on all. This
  /// makes it rasterize those so far while it bins the rest. It does nothing on a GPU.
  void split_pass();

  /// Records when all earlier commands have completed. At most `kMaxTimestamps` per submission.
  void write_timestamp();
  static constexpr std::uint32_t kMaxTimestamps = 1024;

  /// Submits the commands. Call `wait` before more is recorded.
  void start();
  /// Waits for the started commands, if any. Returns each timestamp, in seconds from the first.
  std::vector<double> wait();
  /// Starts and waits.
  std::vector<double> submit();

 private:
  struct Native;

  void* stage_bytes(Buffer& buffer, std::size_t bytes);
  const void* download_bytes(const Buffer& buffer, std::size_t bytes);

  const Device& device_;
  std::unique_ptr<Native> native_;
};

}  // namespace shoal::gpu
