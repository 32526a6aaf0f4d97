#include "gpu/backend/dispatcher.hpp"

#include <algorithm>
#include <utility>

namespace shoal::gpu::backend {
namespace {

static_assert(MAX_GROUP_SIZE <= kMaxGroupSize && sizeof(PushConstants) <= kMaxPushConstantBytes);

constexpr std::size_t kBlockBytes = std::size_t{1} << 16U;
/// The largest uniform-buffer offset alignment that any device requires.
constexpr std::size_t kAlignment = 256;
constexpr Status kStatusOk{
    .halted_at = NONE, .diverged = NONE, .failed_check = NONE, .rounds_used = 1};

}  // namespace

Shader shader(std::string_view name) {
  static const std::map<std::string_view, std::vector<std::uint32_t>> shaders = {
#include <kernels/list.inl>
  };
  return shaders.at(name);
}

Dispatcher::Allocation Dispatcher::put_bytes(std::span<const std::byte> bytes) {
  if (staged_used_ + bytes.size() >= staged_.size()) {
    if (blocks_used_ == blocks_.size()) blocks_.emplace_back();
    staged_ =
        commands_.stage<std::byte>(blocks_[blocks_used_++], std::max(bytes.size(), kBlockBytes));
    staged_used_ = 0;
  }
  const IndexRange range{staged_used_, staged_used_ + bytes.size()};
  std::ranges::copy(bytes, staged_.data() + range.begin);
  staged_used_ = divide_up(range.end, kAlignment) * kAlignment;
  return {blocks_[blocks_used_ - 1], range};
}

Address Dispatcher::reserve(Buffer& buffer, std::size_t bytes) {
  if (buffer.size() < bytes) {
    // Grow geometrically, since a buffer that grew once is likely to grow again.
    const std::size_t grown = std::min(buffer.size() / 2 * 3, device().info().max_buffer_bytes);
    retired_.push_back(std::exchange(buffer, {device(), std::max(bytes, grown)}));
  }
  return buffer.address();
}

Address Dispatcher::reserve_zeros(Buffer& buffer, std::size_t bytes) {
  const Address address = reserve(buffer, bytes);
  commands_.clear(buffer, bytes);
  return address;
}

void Dispatcher::grow(Buffer& buffer, std::size_t bytes) {
  const Buffer old = buffer;
  if (reserve(buffer, bytes) != old.address()) commands_.copy(old, buffer, old.size());
}

Launch Dispatcher::prepare_bytes(const Kernel& kernel, std::span<const std::byte> job) {
  // A software driver runs every invocation of a workgroup in full, even those that return early.
  const word default_size = device().info().is_software ? 32 : 128;
  const word group_size = kernel.group_size > 0 ? kernel.group_size : default_size;
  const SpecConstants constants = {
      static_cast<word>(kernel.dimensions), static_cast<word>(kernel.options),
      static_cast<word>(kernel.stage), kernel.flag ? 1U : 0U, group_size};
  Allocation allocation = put_bytes(job);
  return {Pipeline::cached(device(), kernel.shader, constants), std::move(allocation.block),
          allocation.bytes, group_size};
}

/// With the maximum work per invocation, this many take at most 0.1 s on a GPU. It is also far
/// below Vulkan's guaranteed limit on the workgroup count.
std::size_t Dispatcher::max_invocations() const {
  return std::size_t{1} << (device().info().is_discrete ? 20U : 17U);
}

void Dispatcher::dispatch(const Launch& launch, IndexRange part, word round, word rounds) {
  if (dispatch_id_ == 0) commands_.upload(status_, std::array{kStatusOk});
  const PushConstants push_constants{
      status_.address(), counts_, dispatch_id_++, static_cast<word>(part.begin), round, rounds};
  commands_.bind_pipeline(launch.pipeline);
  commands_.bind(0, launch.block, launch.bytes);
  commands_.push_constants(&push_constants, sizeof push_constants);
  commands_.dispatch(divide_up(part.size(), launch.group_size), launch.jobs);
}

/// Some watchdogs time a whole submission, so submit early if it could take a second or two.
void Dispatcher::account_work(std::size_t terms) {
  if (terms_ + terms > 16 * max_invocations() * WORK_PER_ROUND) {
    const std::vector<std::string> names = timer_names_;
    submit();
    if (!names.empty()) begin_timer(names.back());
  }
  terms_ += terms;
}

void Dispatcher::run(const Launch& launch, IndexRange invocations) {
  for (std::size_t first = invocations.begin; first < invocations.end; first += max_invocations()) {
    const IndexRange part{first, std::min(first + max_invocations(), invocations.end)};
    account_work(part.size() * WORK_PER_ROUND / 32);
    dispatch(launch, part, 0, 1);
  }
}

void Dispatcher::run_in_rounds(const Launch& launch, IndexRange part, word rounds) {
  for (word round = 0; round < rounds; ++round) {
    account_work(part.size() * WORK_PER_ROUND);
    dispatch(launch, part, round, rounds);
  }
}

void Dispatcher::begin_timer(std::string name) {
  if (timer_names_.size() + 2 >= CommandList::kMaxTimestamps) submit();
  commands_.write_timestamp();
  timer_names_.push_back(std::move(name));
}

void Dispatcher::submit() {
  commands_.write_timestamp();
  const std::vector<double> times = commands_.submit();
  for (std::size_t k = 0; k + 1 < times.size(); ++k) {
    seconds_[timer_names_[k]] += std::max(times[k + 1] - times[k], 0.0);
  }
  timer_names_.clear();
  staged_ = {};
  terms_ = 0;
}

Status Dispatcher::finish() {
  const std::span status = commands_.download<Status>(status_, dispatch_id_ > 0 ? 1 : 0);
  submit();
  release_memory();
  return status.empty() ? kStatusOk : status[0];
}

void Dispatcher::wait() {
  commands_.wait();
  release_memory();
}

void Dispatcher::release_memory() {
  staged_ = {};
  terms_ = 0;
  dispatch_id_ = 0;
  blocks_used_ = 0;
  retired_.clear();
}

std::vector<IndexRange> split_range(std::size_t count, std::size_t max_size) {
  std::vector<IndexRange> parts;
  for (std::size_t first = 0; first < count; first += max_size) {
    parts.push_back({first, std::min(first + max_size, count)});
  }
  return parts;
}

}  // namespace shoal::gpu::backend
