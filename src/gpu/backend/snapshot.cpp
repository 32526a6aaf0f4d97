#include "gpu/backend/snapshot.hpp"

namespace shoal::core::vulkan {

Fetcher::Fetcher(const gpu::Device& device, std::shared_ptr<const Model> model,
                 const Workers& workers)
    : model_(std::move(model)),
      workers_(workers.threads()),
      dispatcher_(device),
      sampled_(*model_) {}

void Fetcher::fetch(const Herd& herd, const Sample& sample, State& state) {
  const std::scoped_lock lock(mutex_);
  if (sample.strides.empty()) {
    herd.download(dispatcher_, *model_, workers_, state);
    return;
  }
  sampled_.copy_sample(dispatcher_, sorter_, herd, sample);
  const word& count = sampled_.download_count(dispatcher_);
  dispatcher_.finish();
  sampled_.expect(dispatcher_, count);
  sampled_.download(dispatcher_, *model_, workers_, state);
}

State DeviceSnapshot::fetch(const Sample& sample) const {
  State state;
  state.step = step_;
  fetcher_->fetch(*herd_, sample, state);
  return state;
}

SnapshotPool::SnapshotPool(const gpu::Device& device, const std::shared_ptr<const Model>& model,
                           const Workers& workers)
    : blank_(*model), fetcher_(std::make_shared<Fetcher>(device, model, workers)) {}

std::shared_ptr<const Snapshot> SnapshotPool::take(Dispatcher& dispatcher, const Herd& herd,
                                                   std::int64_t step) {
  std::unique_ptr<Herd> spare = std::make_unique<Herd>(blank_);
  if (const std::scoped_lock lock(spares_->mutex); !spares_->herds.empty()) {
    spare = std::move(spares_->herds.back());
    spares_->herds.pop_back();
  }
  const std::shared_ptr<Herd> copy(spare.release(), [spares = spares_](Herd* unwanted) {
    const std::scoped_lock lock(spares->mutex);
    spares->herds.emplace_back(unwanted);
  });
  copy->copy(dispatcher, herd);
  dispatcher.finish();
  return std::make_shared<DeviceSnapshot>(copy, step, fetcher_);
}

}  // namespace shoal::core::vulkan
