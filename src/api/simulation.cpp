// The members of the public `Simulation` that create it, step it and report on it as a whole.
#include "shoal/simulation.hpp"

#include "api/access.hpp"
#include "api/hook_scope.hpp"
#include "core/base/error.hpp"
#include "core/sim/measure/measure.hpp"
#include "core/sim/set_state.hpp"

namespace shoal {
namespace {

std::array<double, 3> to_array(const core::Vec3d& v) { return {v.x, v.y, v.z}; }

}  // namespace

core::Vec3d Simulation::Impl::local(Vec3 point, std::string_view where) const {
  return core::checked_vector(point, where) - engine.model().world.origin;
}

Simulation Simulation::before_warmup(const Scene& scene, const Options& options) {
  auto impl = std::make_unique<Impl>(*scene.scene_, options);
  impl->engine.start(frame_bytes_per_agent(impl->engine.model()));
  return Simulation(std::move(impl));
}

Simulation::Simulation(const Scene& scene, const Options& options, const StepHooks& hooks)
    : Simulation(before_warmup(scene, options)) {
  step(-info().steps, hooks);
}

Simulation::Simulation(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::step(std::int64_t count, const StepHooks& hooks) {
  const api::HookScope scope(impl_->engine.clock(), hooks);
  impl_->engine.clock().step(count);
}

void Simulation::advance(double seconds, const StepHooks& hooks) {
  const api::HookScope scope(impl_->engine.clock(), hooks);
  impl_->engine.clock().advance(seconds);
}

double Simulation::time() const { return impl_->engine.clock().time(); }

std::array<double, 3> Simulation::origin() const {
  return to_array(impl_->engine.model().world.origin);
}

SimulationInfo Simulation::info() const {
  using Boundary = SimulationInfo::Boundary;
  constexpr std::array kBoundaries = {Boundary::kWrap, Boundary::kWalls, Boundary::kOpen};
  const core::Simulation& engine = impl_->engine;
  const core::World& world = engine.model().world;
  return {.dimensions = world.dimensions,
          .boundary = kBoundaries[static_cast<std::size_t>(world.boundary)],
          .counts_crossings = world.counts_images,
          .center = to_array(world.origin + world.center()),
          .size = to_array(world.size),
          .step = engine.model().timing.step,
          .speed = engine.model().timing.speed,
          .steps = engine.state_info().step,
          .species = engine.model().species.size(),
          .hardware = engine.backend().hardware(),
          .threads = engine.workers().threads()};
}

std::uint64_t Simulation::state_hash() const { return impl_->engine.hash(); }

std::vector<Measurement> Simulation::measure(std::span<const std::string> names) const {
  core::Simulation& engine = impl_->engine;
  const core::Measurements found =
      core::measure(engine.clock().whole_step(), engine.model(), engine.workers(), names);
  std::vector<Measurement> wanted;
  for_each_measurement(
      engine.model(), found, [&]<class T>(const char* name, T value, core::Analysis) {
        if (names.empty() || std::ranges::count(names, name) > 0)
          wanted.push_back({name, static_cast<double>(value), std::is_integral_v<T>});
      });
  return wanted;
}

std::pair<std::int64_t, std::int64_t> multiples_between(double from, double to, double interval) {
  return core::Timing::multiples_between(from, to, interval);
}

std::vector<std::string> Simulation::warnings() const { return impl_->engine.warnings(); }
std::vector<std::string> Simulation::new_warnings() { return impl_->engine.new_warnings(); }

void Simulation::record_events(int kinds) { impl_->engine.event_log().record(kinds); }

std::span<const Event> Simulation::peek_events() const {
  const core::EventLog& log = impl_->engine.event_log();
  if (!log.records() && log.events.empty())
    core::refuse("take_events", "no events are recorded; call record_events first");
  return log.events;
}

std::vector<Event> Simulation::take_events() {
  const std::span<const Event> events = peek_events();
  std::vector<Event> taken(events.begin(), events.end());
  impl_->engine.event_log().events.clear();
  return taken;
}

std::size_t Simulation::snapshot(std::span<std::byte> out) const {
  return impl_->engine.write_snapshot(out);
}

std::vector<std::byte> Simulation::snapshot() const {
  std::vector<std::byte> bytes(snapshot({}));
  bytes.resize(snapshot(bytes));
  return bytes;
}

void Simulation::restore(std::span<const std::byte> snapshot) {
  impl_->engine.roll_back(snapshot);
  impl_->loaded_from.reset();
}

Simulation Simulation::copy() const {
  core::Simulation& engine = impl_->engine;
  Simulation other(
      std::make_unique<Impl>(engine.scene(), engine.options(), engine.in_memory_chunks()));
  other.restore(snapshot());
  other.record_events(engine.event_log().kinds());
  return other;
}

}  // namespace shoal
