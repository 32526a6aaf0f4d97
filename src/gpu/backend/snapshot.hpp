#pragma once

#include <memory>
#include <mutex>

#include "gpu/backend/herd.hpp"

namespace shoal::core::vulkan {

/// Brings agents back from the device, with commands of its own, for one thread at a time.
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

class DeviceSnapshot final : public Snapshot {
 public:
  /// The herd's copy must be finished, and it must know its count.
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

/// Copies herds, into the buffers of snapshots that are no longer wanted.
class SnapshotPool {
 public:
  SnapshotPool(const gpu::Device& device, const std::shared_ptr<const Model>& model,
               const Workers& workers);

  /// This finishes the dispatcher.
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
