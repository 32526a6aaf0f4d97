#pragma once

#include <memory>
#include <mutex>

#include "gpu/backend/herd.hpp"

namespace shoal::core::vulkan {

/// Downloads agents from the device with its own command list, for one thread at a time.
class Fetcher {
 public:
  Fetcher(const gpu::Device& device, std::shared_ptr<const Model> model, const Workers& workers);

  void fetch(const Herd& herd, const Sample& sample, State& state);

 private:
  std::shared_ptr<const Model> model_;
  Workers workers_;  ///< its own, as a snapshot may outlive its simulation
  std::mutex mutex_;
  Dispatcher dispatcher_;
  Sorter sorter_{dispatcher_};
  Herd sampled_;
};

/// A copy of the state at one step that stays on the device until it is fetched.
class DeviceSnapshot final : public Snapshot {
 public:
  /// The copy into `device_state` must have finished, and its `max_count` must be exact.
  DeviceSnapshot(std::shared_ptr<const Herd> herd, std::int64_t step,
                 std::shared_ptr<Fetcher> fetcher)
      : herd_(std::move(herd)), step_(step), fetcher_(std::move(fetcher)) {}

  [[nodiscard]] std::size_t size() const override { return herd_->most(); }
  [[nodiscard]] State fetch(const Sample& sample) const override;
  [[nodiscard]] Columns columns() const { return herd_->columns(step_); }

 private:
  std::shared_ptr<const Herd> herd_;
  std::int64_t step_;
  std::shared_ptr<Fetcher> fetcher_;
};

/// Takes snapshots, recycling the buffers of released ones.
class SnapshotPool {
 public:
  SnapshotPool(const gpu::Device& device, const std::shared_ptr<const Model>& model,
               const Workers& workers);

  /// Calls `Dispatcher::finish`.
  std::shared_ptr<const Snapshot> take(Dispatcher& dispatcher, const Herd& herd, std::int64_t step);
  Fetcher& fetcher() { return *fetcher_; }

 private:
  struct Spares {
    std::mutex mutex;
    std::vector<std::unique_ptr<Herd>> herds;
  };

  Herd blank_;
  std::shared_ptr<Fetcher> fetcher_;
  std::shared_ptr<Spares> spares_ = std::make_shared<Spares>();
};

}  // namespace shoal::core::vulkan
