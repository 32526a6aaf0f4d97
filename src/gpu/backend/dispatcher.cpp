#include "gpu/backend/dispatcher.hpp"

#include <algorithm>
#include <utility>

namespace shoal::core::vulkan {
namespace {

static_assert(GROUP <= gpu::kLargestGroup && sizeof(Turn) <= gpu::kMostPushedBytes);

constexpr std::size_t kBlockBytes = std::size_t{1} << 16U;
/// The largest uniform-buffer offset alignment that any device requires.
constexpr std::size_t kAlignment = 256;
constexpr Status kAllWell{.halted_at = NONE, .diverged = NONE, .rounds_used = 1};

}  // namespace

gpu::Shader shader(std::string_view name) {
  static const std::map<std::string_view, std::vector<std::uint32_t>> shaders = {
#include <kernels/list.inl>
  };
  return shaders.at(name);
}

Dispatcher::Dispatcher(const gpu::Device& device) : commands_(device) {
  commands_.upload(device_counters_, counters_);
}

Dispatcher::Place Dispatcher::put_bytes(std::span<const std::byte> bytes) {
  if (staged_used_ + bytes.size() >= staged_.size()) {
    if (blocks_used_ == blocks_.size()) blocks_.emplace_back();
    staged_ =
        commands_.stage<std::byte>(blocks_[blocks_used_++], std::max(bytes.size(), kBlockBytes));
    staged_used_ = 0;
  }
  const Span span{staged_used_, staged_used_ + bytes.size()};
  std::ranges::copy(bytes, staged_.data() + span.begin);
  staged_used_ = divide_up(span.end, kAlignment) * kAlignment;
  return {blocks_[blocks_used_ - 1], span};
}

Address Dispatcher::room(gpu::Buffer& buffer, std::size_t bytes) {
  if (buffer.size() < bytes) {
    // Grow geometrically, since a buffer that grew once is likely to grow again.
    const std::size_t roomy = std::min(buffer.size() / 2 * 3, device().facts().largest_buffer);
    replaced_.push_back(std::exchange(buffer, {device(), std::max(bytes, roomy)}));
  }
  return buffer.address();
}

void Dispatcher::enlarge(gpu::Buffer& buffer, std::size_t bytes) {
  const gpu::Buffer old = buffer;
  if (room(buffer, bytes) != old.address()) commands_.copy(old, buffer, old.size());
}

Launch Dispatcher::prepare_bytes(const Kernel& kernel, std::span<const std::byte> job) {
  // A software driver runs every invocation of a workgroup in full, even those that return early.
  const word usual = device().facts().is_software ? 32 : 128;
  const word group = kernel.group > 0 ? kernel.group : usual;
  const gpu::Constants constants = {static_cast<word>(kernel.dimensions),
                                    static_cast<word>(kernel.options),
                                    static_cast<word>(kernel.stage), kernel.flag ? 1U : 0U, group};
  Place place = put_bytes(job);
  return {gpu::Pipeline::shared(device(), kernel.shader, constants), std::move(place.block),
          place.bytes, group};
}

/// With the maximum work per invocation, this many take at most 0.1 s on a GPU. It is also far
/// below Vulkan's guaranteed limit on the workgroup count.
std::size_t Dispatcher::longest_part() const {
  return std::size_t{1} << (device().facts().is_discrete ? 20U : 17U);
}

void Dispatcher::dispatch(const Launch& launch, Span part, word round, word rounds) {
  if (ticket_ == 0) commands_.upload(status_, std::array{kAllWell});
  const Turn turn{status_.address(),
                  device_counters_.address(),
                  ticket_++,
                  static_cast<word>(part.begin),
                  round,
                  rounds};
  commands_.use(launch.pipeline);
  commands_.bind(0, launch.block, launch.bytes);
  commands_.push(&turn, sizeof turn);
  commands_.dispatch(divide_up(part.size(), launch.group));
}

/// Some watchdogs time a whole submission, so submit early if it could take a second or two.
void Dispatcher::spend(std::size_t terms) {
  if (terms_ + terms > 16 * longest_part() * WORK_PER_ROUND) {
    const std::vector<std::string> timed = timed_;
    submit();
    if (!timed.empty()) time_as(timed.back());
  }
  terms_ += terms;
}

void Dispatcher::run(const Launch& launch, Span invocations) {
  for (std::size_t first = invocations.begin; first < invocations.end; first += longest_part()) {
    const Span part{first, std::min(first + longest_part(), invocations.end)};
    spend(part.size() * WORK_PER_ROUND / 32);
    dispatch(launch, part, 0, 1);
  }
}

void Dispatcher::run_in_rounds(const Launch& launch, Span part, word rounds) {
  for (word round = 0; round < rounds; ++round) {
    spend(part.size() * WORK_PER_ROUND);
    dispatch(launch, part, round, rounds);
  }
}

void Dispatcher::time_as(std::string name) {
  if (timed_.size() + 2 >= gpu::Commands::kMostStamps) submit();
  commands_.stamp();
  timed_.push_back(std::move(name));
}

void Dispatcher::submit() {
  commands_.stamp();
  const std::vector<double> times = commands_.submit();
  for (std::size_t k = 0; k + 1 < times.size(); ++k) {
    seconds_[timed_[k]] += std::max(times[k + 1] - times[k], 0.0);
  }
  timed_.clear();
  staged_ = {};
  terms_ = 0;
}

Status Dispatcher::finish() {
  const std::span status = commands_.download<Status>(status_, ticket_ > 0 ? 1 : 0);
  const std::span counters = commands_.download<std::uint64_t>(device_counters_, COUNTERS);
  submit();
  std::ranges::copy(counters, counters_.begin());
  ticket_ = 0;
  blocks_used_ = 0;
  replaced_.clear();
  return status.empty() ? kAllWell : status[0];
}

std::vector<Span> parts_of(std::size_t count, std::size_t longest) {
  std::vector<Span> parts;
  for (std::size_t first = 0; first < count; first += longest) {
    parts.push_back({first, std::min(first + longest, count)});
  }
  return parts;
}

}  // namespace shoal::core::vulkan
