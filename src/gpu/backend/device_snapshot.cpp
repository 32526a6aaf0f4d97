#include "gpu/backend/device_snapshot.hpp"

namespace shoal::gpu::backend {

Readback::Readback(const Device& device, std::shared_ptr<const Model> model,
                   const ThreadPool& workers)
    : model_(std::move(model)),
      workers_(workers.threads()),
      dispatcher_(device),
      subset_(*model_) {}

void Readback::fetch(const DeviceState& device_state, const AgentSubset& subset, State& state) {
  const std::scoped_lock lock(mutex_);
  if (subset.strides.empty()) {
    device_state.download(dispatcher_, *model_, workers_, SIZE_MAX, state);
    return;
  }
  subset_.compact(dispatcher_, device_state, marks_.select(dispatcher_, device_state, subset),
                  COPY_MARKED);
  subset_.download(dispatcher_, *model_, workers_, expected_subset_, state);
  expected_subset_ = state.size() + state.size() / 4 + 64;
}

State DeviceSnapshot::fetch(const AgentSubset& subset) const {
  State state;
  state.step = step_;
  readback_->fetch(*device_state_, subset, state);
  return state;
}

SnapshotPool::SnapshotPool(const Device& device, const std::shared_ptr<const Model>& model,
                           const ThreadPool& workers)
    : blank_(*model),
      readback_(std::make_shared<Readback>(device, model, workers)),
      dispatcher_(device) {}

std::shared_ptr<const Snapshot> SnapshotPool::take(const DeviceState& device_state,
                                                   std::int64_t step) {
  std::unique_ptr<DeviceState> spare = std::make_unique<DeviceState>(blank_);
  if (const std::scoped_lock lock(free_list_->mutex); !free_list_->states.empty()) {
    spare = std::move(free_list_->states.back());
    free_list_->states.pop_back();
  }
  const std::shared_ptr<DeviceState> copy(spare.release(),
                                          [free_list = free_list_](DeviceState* released) {
                                            const std::scoped_lock lock(free_list->mutex);
                                            free_list->states.emplace_back(released);
                                          });
  dispatcher_.wait();
  copy->copy_sorted(dispatcher_, device_state);
  dispatcher_.start();
  return std::make_shared<DeviceSnapshot>(copy, step, readback_);
}

}  // namespace shoal::gpu::backend
