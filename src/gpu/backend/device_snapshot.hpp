#pragma once

#include <memory>
#include <mutex>

#include "gpu/backend/device_state.hpp"

namespace shoal::gpu::backend {

/// Downloads agents from the device with its own command list, for one thread at a time.
class Readback {
 public:
  Readback(const Device& device, std::shared_ptr<const Model> model, const ThreadPool& workers);

  void fetch(const DeviceState& device_state, const AgentSubset& subset, State& state);
  [[nodiscard]] const Device& device() const { return dispatcher_.device(); }

 private:
  std::shared_ptr<const Model> model_;
  ThreadPool workers_;  ///< its own, as a snapshot may outlive its simulation
  std::mutex mutex_;
  Dispatcher dispatcher_;
  AgentMarks marks_;
  DeviceState subset_;
  std::size_t expected_subset_ = 0;  ///< a little more than the last one held
};

/// A copy of the state at one step, in id order, that stays on the device until it is fetched.
class DeviceSnapshot final : public Snapshot {
 public:
  /// The copy into `device_state` must have been submitted, and its `max_count` must be exact.
  DeviceSnapshot(std::shared_ptr<const DeviceState> device_state, std::int64_t step,
                 std::shared_ptr<Readback> readback)
      : device_state_(std::move(device_state)), step_(step), readback_(std::move(readback)) {}

  [[nodiscard]] std::size_t size() const override { return device_state_->max_count(); }
  [[nodiscard]] State fetch(const AgentSubset& subset) const override;
  [[nodiscard]] const Device& device() const { return readback_->device(); }
  [[nodiscard]] Columns columns() const { return device_state_->columns(step_); }

 private:
  std::shared_ptr<const DeviceState> device_state_;
  std::int64_t step_;
  std::shared_ptr<Readback> readback_;
};

/// Takes snapshots, recycling the buffers of released ones.
class SnapshotPool {
 public:
  SnapshotPool(const Device& device, const std::shared_ptr<const Model>& model,
               const ThreadPool& workers);

  /// Does not wait for the copy, which comes before all later work on the device.
  std::shared_ptr<const Snapshot> take(const DeviceState& device_state, std::int64_t step);
  Readback& readback() { return *readback_; }

 private:
  struct FreeList {
    std::mutex mutex;
    std::vector<std::unique_ptr<DeviceState>> states;
  };

  DeviceState blank_;
  std::shared_ptr<Readback> readback_;
  std::shared_ptr<FreeList> free_list_ = std::make_shared<FreeList>();
  Dispatcher dispatcher_;  ///< last, so that it waits for its copy before any buffer is freed
};

}  // namespace shoal::gpu::backend
