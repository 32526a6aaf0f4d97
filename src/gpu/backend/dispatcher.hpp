#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/backend/kernel_args.hpp"
#include "gpu/device/command_list.hpp"

namespace shoal::gpu::backend {

/// SPIR-V, by the name of its file in `shaders`.
Shader shader(std::string_view name);

/// A shader with its specialization constants, in the order of their ids.
struct Kernel {
  Shader shader;
  int dimensions = 3;
  int options = 0;
  int stage = 0;
  bool flag = false;
  word group_size = 0;  ///< 0 leaves the choice to the dispatcher
};

/// A kernel bound to its arguments. Valid until the next `finish`.
struct Launch {
  Pipeline pipeline;
  Buffer block;
  IndexRange bytes;
  word group_size;
  word jobs = 1;
};

/// Splits [0, count) into ranges of at most `max_size`.
std::vector<IndexRange> split_range(std::size_t count, std::size_t max_size);

/// Records compute dispatches, split into pieces too short to trip a driver's watchdog. Each sees
/// the results of everything recorded before it.
class Dispatcher {
 public:
  explicit Dispatcher(const Device& device) : commands_(device) {}

  [[nodiscard]] const Device& device() const { return commands_.device(); }
  /// Commands recorded directly here execute even after a halt.
  CommandList& commands() { return commands_; }

  /// Copies data to the device. The address is valid until `finish`.
  template <class Items>
  Address put(const Items& items) {
    const Allocation allocation = put_bytes(std::as_bytes(std::span(items)));
    return allocation.block.address() + allocation.bytes.begin;
  }
  /// Reallocates a buffer that is too small, dropping its contents. Commands already recorded keep
  /// using the old one.
  Address reserve(Buffer& buffer, std::size_t bytes);
  /// Like `reserve`, and then fills the bytes with zeros.
  Address reserve_zeros(Buffer& buffer, std::size_t bytes);
  /// Like `reserve`, but keeps the contents.
  void grow(Buffer& buffer, std::size_t bytes);

  template <class Job>
  Launch prepare(const Kernel& kernel, const Job& job) {
    return prepare_bytes(kernel, std::as_bytes(std::span(&job, 1)));
  }
  /// The limit for one dispatch.
  [[nodiscard]] std::size_t max_invocations() const;
  /// The range is rounded up to whole workgroups, so kernels must check their bounds.
  void run(const Launch& launch, IndexRange invocations);
  template <class Job>
  void run(const Kernel& kernel, const Job& job, std::size_t invocations) {
    run(prepare(kernel, job), {0, invocations});
  }
  /// Runs up to MAX_JOBS independent jobs in one dispatch. The kernel takes an array of them.
  template <class Job>
  void run_together(const Kernel& kernel, const std::vector<Job>& jobs, std::size_t invocations) {
    if (jobs.empty()) return;
    std::array<Job, MAX_JOBS> all{};
    std::ranges::copy(jobs, all.begin());
    Launch launch = prepare(kernel, all);
    launch.jobs = jobs.size();
    run(launch, {0, invocations});
  }
  /// Runs a kernel that may request more rounds. `part` must not exceed `max_invocations()`.
  void run_in_rounds(const Launch& launch, IndexRange part, word rounds);
  /// The same for any number of invocations, each of which keeps `bytes` in `carry` from round to
  /// round. `data.job.carry` is given that address.
  template <class Data>
  void run_in_rounds(const Kernel& kernel, Data& data, std::size_t invocations, word rounds,
                     Buffer& carry, std::size_t bytes) {
    if (rounds > 1)
      data.job.carry = reserve(carry, std::min(invocations, max_invocations()) * bytes);
    const Launch launch = prepare(kernel, data);
    for (const IndexRange part : split_range(invocations, max_invocations()))
      run_in_rounds(launch, part, rounds);
  }

  /// Makes the dispatches that follow count their work in the `StepCounts` at this address.
  void count_work_at(Address counts) { counts_ = counts; }
  /// Attributes the commands that follow to this name in `seconds`.
  void begin_timer(std::string name);

  /// The id of the next dispatch.
  [[nodiscard]] word dispatch_id() const { return dispatch_id_; }
  /// Executes everything recorded, up to any halt, and waits. Downloads are then readable until
  /// more is recorded.
  Status finish();

  /// Starts everything recorded, and does not wait. Later submissions to the device see its
  /// results. Call `wait` before more is recorded.
  void start() { commands_.start(); }
  void wait();

  /// A running total.
  [[nodiscard]] const std::map<std::string, double>& seconds() const { return seconds_; }

 private:
  struct Allocation {
    Buffer block;
    IndexRange bytes;
  };

  Allocation put_bytes(std::span<const std::byte> bytes);
  Launch prepare_bytes(const Kernel& kernel, std::span<const std::byte> job);
  void dispatch(const Launch& launch, IndexRange part, word round, word rounds);
  void account_work(std::size_t terms);
  void submit();
  void release_memory();

  Buffer status_;
  Address counts_ = 0;
  word dispatch_id_ = 0;
  std::size_t terms_ = 0;  ///< an upper bound on the terms summed in this submission

  std::vector<Buffer> blocks_;  ///< hold kernel arguments and data
  std::size_t blocks_used_ = 0;
  std::span<std::byte> staged_;  ///< staging memory for the last block in use
  std::size_t staged_used_ = 0;
  std::vector<Buffer> retired_;

  std::vector<std::string> timer_names_;  ///< one per timestamp of this submission
  std::map<std::string, double> seconds_;
  CommandList commands_;  ///< last, so that it waits for the device before any buffer is freed
};

inline std::size_t divide_up(std::size_t count, std::size_t by) { return (count + by - 1) / by; }

}  // namespace shoal::gpu::backend
