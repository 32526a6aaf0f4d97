#include "gpu/backend/vulkan.hpp"

#include <algorithm>
#include <chrono>

#include "gpu/backend/queue.hpp"
#include "gpu/backend/snapshot.hpp"
#include "core/base/device_error.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace shoal::core::vulkan {
namespace {

/// Keeps the number of raycast invocations, RAY_LANES per agent, within 32 bits.
constexpr std::size_t kMostDeviceAgents = std::size_t{1} << 27U;
/// The target duration of a submission, so that Ctrl-C and the desktop stay responsive.
constexpr double kSubmissionSeconds = 0.05;
constexpr std::int64_t kMostStepsAtOnce = 256;

class VulkanBackend final : public Backend {
 public:
  VulkanBackend(const gpu::Device& device, const Workers& workers)
      : facts_(device.facts()), workers_(workers), dispatcher_(device) {}

  void furnish(const std::vector<std::shared_ptr<const Mesh>>& meshes) override {
    guarded([&] { store_.furnish(dispatcher_, meshes); });
  }

  void load(std::shared_ptr<const Model> model, State state) override {
    guarded([&] {
      queue_.reset();  // so that the device need not hold both
      snapshots_ = std::make_unique<SnapshotPool>(dispatcher_.device(), model, workers_);
      queue_ = std::make_unique<Queue>(dispatcher_, model, state, workers_);
    });
    model_ = std::move(model);
    mirror_ = std::move(state);
    is_mirrored_ = true;
    plan_.reset();
  }

  std::optional<std::uint32_t> step(const Cue& cue) override {
    require_health();
    if (!plan_ || planned_for_ != cue.revision) {
      const auto earlier = std::exchange(plan_, std::make_shared<Plan>(*model_, cue.acts));
      // Different behaviors may take far longer, so restart the batch size.
      if (!earlier || !std::ranges::equal(earlier->passes, plan_->passes, {}, &Pass::behavior,
                                          &Pass::behavior)) {
        steps_at_once_ = 1;
      }
      planned_for_ = cue.revision;
    }
    queue_->push(StepOrder{plan_, {cue.acts.begin(), cue.acts.end()}, store_.copy(cue.set)});
    is_mirrored_ = false;
    ++steps_queued_;
    return std::nullopt;
  }

  void exchange(std::span<const std::uint32_t> removed, const State& born) override {
    require_health();
    queue_->push(ExchangeOrder{{removed.begin(), removed.end()}, born});
    is_mirrored_ = false;
  }

  std::optional<std::uint32_t> finish() override {
    const auto start = std::chrono::steady_clock::now();
    const std::int64_t steps = std::exchange(steps_queued_, 0);
    const std::optional<std::uint32_t> diverged = guarded([&] { return queue_->finish(); });
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (steps > 0) {
      const double fitting = kSubmissionSeconds * static_cast<double>(steps) / taken.count();
      const std::int64_t most = std::min(2 * steps_at_once_, kMostStepsAtOnce);
      steps_at_once_ =
          static_cast<std::int64_t>(std::clamp(fitting, 1.0, static_cast<double>(most)));
    }
    return diverged;
  }

  [[nodiscard]] std::int64_t steps_at_once() const override { return steps_at_once_; }
  [[nodiscard]] Tally tally() const override { return queue_ ? queue_->tally() : Tally(); }

  [[nodiscard]] const State& state() const override {
    require_health();
    if (is_mirrored_) return mirror_;
    snapshots_->fetcher().fetch(queue_->herd(), {}, mirror_);
    mirror_.step = tally().step;
    mirror_.next_id = tally().next_id;
    is_mirrored_ = true;
    return mirror_;
  }

  std::shared_ptr<const Snapshot> snapshot() override {
    return guarded([&] { return snapshots_->take(dispatcher_, queue_->herd(), tally().step); });
  }

  [[nodiscard]] std::string_view hardware() const override { return facts_.name; }
  [[nodiscard]] std::vector<std::string> warnings() const override {
    if (!facts_.is_software) return {};
    return {facts_.name + " is a software driver, not a GPU; --backend cpu is faster"};
  }

  [[nodiscard]] std::uint64_t pairs_examined() const override {
    return dispatcher_.counter(COUNTER_PAIRS);
  }
  [[nodiscard]] std::uint64_t agent_steps() const override {
    return dispatcher_.counter(COUNTER_AGENT_STEPS);
  }
  [[nodiscard]] std::map<std::string, double> pass_seconds() const override {
    return dispatcher_.seconds();
  }

  /// The host mirror and the staging memory, plus device memory if that is shared with the host.
  [[nodiscard]] std::size_t memory_per_agent(const Model& model) const override {
    return bytes_per_agent(model) + Herd(model).bytes_per_agent() +
           (facts_.is_discrete ? 0 : device_bytes_per_agent(model));
  }

  void require_room(const Model& model, std::size_t agents, std::size_t extra_bytes,
                    std::string_view where) const override {
    const std::size_t most = std::min(kMostDeviceAgents, facts_.largest_buffer / kQuadBytes - 1);
    if (agents > most) {
      refuse(where, "{} can hold at most {} agents; lower the count, or use --backend cpu",
             facts_.name, format_count(most));
    }
    // Several snapshots are alive at once, being taken, written and interpolated. Rendering needs
    // less memory than frames do.
    const std::size_t frames =
        extra_bytes > 0 ? 5 * Herd(model).bytes_per_agent() + extra_bytes : 0;
    const std::size_t bytes = agents * (device_bytes_per_agent(model) + frames);
    // A software driver's heap is the machine's memory, whatever size it claims.
    if (bytes <= facts_.memory || facts_.is_software) return;
    refuse(
        where,
        "{} agents would take {} of memory, and {} has {}; lower the count, or use --backend cpu",
        format_count(agents), format_bytes(static_cast<double>(bytes)), facts_.name,
        format_bytes(static_cast<double>(facts_.memory)));
  }

 private:
  void require_health() const {
    if (failure_) std::rethrow_exception(failure_);
  }

  /// A device failure leaves commands half recorded, so every later call rethrows it.
  template <class Action>
  std::invoke_result_t<Action> guarded(const Action& action) {
    require_health();
    try {
      return action();
    } catch (const DeviceError&) {
      failure_ = std::current_exception();
      throw;
    }
  }

  static std::size_t device_bytes_per_agent(const Model& model) {
    return 2 * Herd(model).bytes_per_agent() + Stepper::bytes_per_agent(model);
  }

  const gpu::DeviceFacts& facts_;
  const Workers& workers_;
  Dispatcher dispatcher_;
  SetStore store_;
  std::shared_ptr<const Model> model_;
  std::unique_ptr<Queue> queue_;
  std::unique_ptr<SnapshotPool> snapshots_;
  std::shared_ptr<const Plan> plan_;
  std::uint64_t planned_for_ = 0;  ///< the StepInput revision that `plan_` was made for
  std::int64_t steps_queued_ = 0;
  std::int64_t steps_at_once_ = 1;
  std::exception_ptr failure_;
  mutable State mirror_;
  mutable bool is_mirrored_ = true;
};

}  // namespace

std::unique_ptr<Backend> make_backend(std::string_view device, const Workers& workers) {
  return std::make_unique<VulkanBackend>(gpu::Device::open(device), workers);
}

}  // namespace shoal::core::vulkan
