#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/backend/layout.hpp"
#include "gpu/device/commands.hpp"

namespace shoal::core::vulkan {

/// SPIR-V, by the name of its file in `shaders`.
gpu::Shader shader(std::string_view name);

/// A shader with its specialization constants, in the order of their ids.
struct Kernel {
  gpu::Shader shader;
  int dimensions = 3;
  int options = 0;
  int stage = 0;
  bool flag = false;
  word group = 0;  ///< its invocations. 0 leaves the choice to the dispatcher
};

/// A kernel and its job, ready to run until the next `finish`.
struct Launch {
  gpu::Pipeline pipeline;
  gpu::Buffer block;
  Span bytes;
  word group;
};

/// Records kernels for a device, in pieces that are too short to trip a driver's watchdog. Each
/// sees all that was recorded before it.
class Dispatcher {
 public:
  explicit Dispatcher(const gpu::Device& device);

  [[nodiscard]] const gpu::Device& device() const { return commands_.device(); }
  /// What this records is done even after a halt.
  gpu::Commands& commands() { return commands_; }

  /// Copies data to the device, where it lasts until `finish`.
  template <class Items>
  Address put(const Items& items) {
    const Place place = put_bytes(std::as_bytes(std::span(items)));
    return place.block.address() + place.bytes.begin;
  }
  /// Replaces a buffer that is too small. What was recorded goes on using the old one.
  Address room(gpu::Buffer& buffer, std::size_t bytes);
  /// The same, but keeps what it holds.
  void enlarge(gpu::Buffer& buffer, std::size_t bytes);

  template <class Job>
  Launch prepare(const Kernel& kernel, const Job& job) {
    return prepare_bytes(kernel, std::as_bytes(std::span(&job, 1)));
  }
  /// The most invocations of one dispatch.
  [[nodiscard]] std::size_t longest_part() const;
  /// Invocations past the end, up to a whole workgroup, run too.
  void run(const Launch& launch, Span invocations);
  template <class Job>
  void run(const Kernel& kernel, const Job& job, std::size_t invocations) {
    run(prepare(kernel, job), {0, invocations});
  }
  /// For a kernel that may ask for more rounds, over no more than the longest part.
  void run_in_rounds(const Launch& launch, Span part, word rounds);

  /// What follows counts towards this name in `seconds`.
  void time_as(std::string name);

  /// Of the next dispatch.
  [[nodiscard]] word ticket() const { return ticket_; }
  /// Does all that was recorded, up to any halt. Downloads can then be read until more is recorded.
  Status finish();

  /// These two are totals so far.
  [[nodiscard]] const std::map<std::string, double>& seconds() const { return seconds_; }
  [[nodiscard]] std::uint64_t counter(word number) const { return counters_[number]; }

 private:
  struct Place {
    gpu::Buffer block;
    Span bytes;
  };

  Place put_bytes(std::span<const std::byte> bytes);
  Launch prepare_bytes(const Kernel& kernel, std::span<const std::byte> job);
  void dispatch(const Launch& launch, Span part, word round, word rounds);
  void spend(std::size_t terms);
  void submit();

  gpu::Commands commands_;
  gpu::Buffer status_;
  gpu::Buffer device_counters_;
  std::array<std::uint64_t, COUNTERS> counters_{};
  word ticket_ = 0;
  std::size_t terms_ = 0;  ///< that this submission may sum, at the most

  std::vector<gpu::Buffer> blocks_;  ///< of jobs and data
  std::size_t blocks_used_ = 0;
  std::span<std::byte> staged_;  ///< what the last of those will hold
  std::size_t staged_used_ = 0;
  std::vector<gpu::Buffer> replaced_;

  std::vector<std::string> timed_;  ///< for each stamp of this submission
  std::map<std::string, double> seconds_;
};

/// Cuts the numbers below `count` into spans.
std::vector<Span> parts_of(std::size_t count, std::size_t longest);

inline std::size_t divide_up(std::size_t count, std::size_t by) { return (count + by - 1) / by; }

}  // namespace shoal::core::vulkan
