#include "gpu/backend/vulkan_backend.hpp"

#include <algorithm>
#include <chrono>

#include "core/base/device_error.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "gpu/backend/device_snapshot.hpp"
#include "gpu/backend/step_queue.hpp"

namespace shoal::gpu::backend {
namespace {

/// Keeps the number of raycast invocations, RAY_LANES per agent, within 32 bits.
constexpr std::size_t kMaxDeviceAgents = std::size_t{1} << 27U;
/// The target duration of a submission, so that Ctrl-C and the desktop stay responsive.
constexpr double kSubmissionSeconds = 0.05;
constexpr std::int64_t kMaxBatchSteps = 256;

class VulkanBackend final : public Backend {
 public:
  VulkanBackend(const Device& device, const ThreadPool& workers)
      : info_(device.info()), workers_(workers), dispatcher_(device) {}

  void upload_meshes(const std::vector<std::shared_ptr<const Mesh>>& meshes) override {
    guarded([&] { meshes_.upload(dispatcher_, meshes); });
  }

  void load(std::shared_ptr<const Model> model, State state) override {
    guarded([&] {
      // The old pool waits for its last copy, which reads the old queue's state.
      snapshots_ = std::make_unique<SnapshotPool>(dispatcher_.device(), model, workers_);
      queue_.reset();  // so that the device need not hold both
      queue_ = std::make_unique<StepQueue>(dispatcher_, model, state, workers_, work_done_);
    });
    model_ = std::move(model);
    mirror_ = std::move(state);
    is_mirrored_ = true;
    plan_.reset();
  }

  std::optional<StepFailure> step(const StepInput& input) override {
    rethrow_failure();
    if (!plan_ || plan_revision_ != input.revision) {
      const auto previous = std::exchange(plan_, std::make_shared<Plan>(*model_, input.behaviors));
      // Different behaviors may take far longer, so restart the batch size.
      if (!previous || !std::ranges::equal(previous->passes, plan_->passes, {}, &Pass::behavior,
                                           &Pass::behavior)) {
        batch_steps_ = 1;
      }
      plan_revision_ = input.revision;
    }
    queue_->push(StepCommand{plan_,
                             {input.behaviors.begin(), input.behaviors.end()},
                             meshes_.copy(input.collision_world),
                             input.forces,
                             (input.reports_pinches ? CONTACT_PINCHED : 0) |
                                 (input.reports_touches ? CONTACT_TOUCHED : 0),
                             input.species,
                             input.locomotion});
    is_mirrored_ = false;
    ++steps_queued_;
    return std::nullopt;
  }

  void apply_changes(std::span<const std::uint32_t> removed, const State& born) override {
    rethrow_failure();
    queue_->push(ChangeCommand{{removed.begin(), removed.end()}, born});
    is_mirrored_ = false;
  }

  std::optional<StepFailure> finish() override {
    const auto start = std::chrono::steady_clock::now();
    const std::int64_t steps = std::exchange(steps_queued_, 0);
    const std::optional<StepFailure> diverged = guarded([&] { return queue_->finish(); });
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (steps > 0) {
      const double affordable = kSubmissionSeconds * static_cast<double>(steps) / elapsed.count();
      const std::int64_t max_count = std::min(2 * batch_steps_, kMaxBatchSteps);
      batch_steps_ =
          static_cast<std::int64_t>(std::clamp(affordable, 1.0, static_cast<double>(max_count)));
    }
    return diverged;
  }

  [[nodiscard]] Contacts contacts() override {
    return guarded([&] { return queue_->contacts(); });
  }

  [[nodiscard]] State parents() override {
    return guarded([&] { return queue_->parents(*model_); });
  }

  [[nodiscard]] std::int64_t preferred_batch_steps() const override { return batch_steps_; }
  [[nodiscard]] StateInfo state_info() const override {
    return queue_ ? queue_->state_info() : StateInfo();
  }

  [[nodiscard]] const State& state() const override {
    rethrow_failure();
    if (is_mirrored_) return mirror_;
    snapshots_->readback().fetch(queue_->device_state(), {}, mirror_);
    mirror_.step = state_info().step;
    mirror_.next_id = state_info().next_id;
    is_mirrored_ = true;
    return mirror_;
  }

  std::shared_ptr<const Snapshot> snapshot() override {
    return guarded([&] { return snapshots_->take(queue_->device_state(), state_info().step); });
  }

  [[nodiscard]] std::string_view hardware() const override { return info_.name; }
  [[nodiscard]] std::vector<std::string> warnings() const override {
    if (!info_.is_software) return {};
    return {fmt::format("{} is a software driver, not a GPU; --backend cpu is faster. {}",
                        info_.name, kContainerAdvice)};
  }

  [[nodiscard]] std::uint64_t pairs_examined() const override { return work_done_.pairs; }
  [[nodiscard]] std::uint64_t agent_steps() const override { return work_done_.agent_steps; }
  [[nodiscard]] std::map<std::string, double> pass_seconds() const override {
    return dispatcher_.seconds();
  }

  /// The host mirror and the staging memory, plus device memory if that is shared with the host.
  [[nodiscard]] std::size_t memory_per_agent(const Model& model) const override {
    return bytes_per_agent(model) + DeviceState(model).bytes_per_agent() +
           (info_.is_discrete ? 0 : device_bytes_per_agent(model));
  }

  void require_capacity(const Model& model, std::size_t agents, std::size_t extra_bytes,
                        std::string_view where) const override {
    const std::size_t max_count =
        std::min(kMaxDeviceAgents, info_.max_buffer_bytes / kQuadBytes - 1);
    if (agents > max_count) {
      refuse(where, "{} can hold at most {} agents; lower the count, or use --backend cpu",
             info_.name, format_count(max_count));
    }
    // Several snapshots are alive at once, being taken, written and interpolated. Rendering needs
    // less memory than frames do.
    const std::size_t frames =
        extra_bytes > 0 ? 5 * DeviceState(model).bytes_per_agent() + extra_bytes : 0;
    const std::size_t bytes = agents * (device_bytes_per_agent(model) + frames);
    // A software driver's heap is the machine's memory, whatever size it claims.
    if (bytes <= info_.memory || info_.is_software) return;
    refuse(
        where,
        "{} agents would take {} of memory, and {} has {}; lower the count, or use --backend cpu",
        format_count(agents), format_bytes(static_cast<double>(bytes)), info_.name,
        format_bytes(static_cast<double>(info_.memory)));
  }

 private:
  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

  /// A device failure leaves commands half recorded, so every later call rethrows it.
  template <class Action>
  std::invoke_result_t<Action> guarded(const Action& action) {
    rethrow_failure();
    try {
      return action();
    } catch (const DeviceError&) {
      failure_ = std::current_exception();
      throw;
    }
  }

  static std::size_t device_bytes_per_agent(const Model& model) {
    return 2 * DeviceState(model).bytes_per_agent() + StepRecorder::bytes_per_agent(model);
  }

  const DeviceInfo& info_;
  const ThreadPool& workers_;
  Dispatcher dispatcher_;
  WorkDone work_done_;
  MeshStore meshes_;
  std::shared_ptr<const Model> model_;
  std::unique_ptr<StepQueue> queue_;
  std::unique_ptr<SnapshotPool> snapshots_;
  std::shared_ptr<const Plan> plan_;
  std::uint64_t plan_revision_ = 0;  ///< the StepInput revision that `plan_` was made for
  std::int64_t steps_queued_ = 0;
  std::int64_t batch_steps_ = 1;
  std::exception_ptr failure_;
  mutable State mirror_;
  mutable bool is_mirrored_ = true;
};

}  // namespace

std::unique_ptr<Backend> make_backend(std::string_view device, const ThreadPool& workers) {
  return std::make_unique<VulkanBackend>(Device::open(device, DeviceUse::kCompute), workers);
}

}  // namespace shoal::gpu::backend
