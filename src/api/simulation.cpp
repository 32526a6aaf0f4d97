#include "shoal/simulation.hpp"

#include "base/error.hpp"
#include "engine/simulation.hpp"
#include "take/load.hpp"

namespace shoal {

struct Simulation::Impl {
  Impl(const Scene& given, const Options& options) : scene(given), engine(*given.scene_, options) {}

  /// The agents are put in id order only when they are asked for.
  const core::Frame& current() {
    if (stale) capture(engine.state(), engine.workers(), frame);
    stale = false;
    return frame;
  }

  template <class Value>
  void edit(std::string_view path, Value value) {
    Scene edited = scene;
    edited.set(path, value);
    engine.edit(*edited.scene_);
    scene = std::move(edited);
    stale = true;
  }

  Scene scene;
  core::Simulation engine;
  core::Frame frame;
  bool stale = true;
};

Simulation::Simulation(const Scene& scene, const Options& options)
    : impl_(std::make_unique<Impl>(scene, options)) {
  populate(impl_->engine, core::kFrameBytesPerAgent);
  step(-impl_->engine.state().step);
}

Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::step(std::int64_t count) {
  if (count < 0) core::refuse("step", "cannot take {} steps; use 0 or more", count);
  impl_->stale = true;
  for (std::int64_t n = 0; n < count; ++n) impl_->engine.step();
}

void Simulation::set(std::string_view path, double value) { impl_->edit(path, value); }
void Simulation::set(std::string_view path, std::string_view value) { impl_->edit(path, value); }

double Simulation::time() const { return impl_->engine.time(); }

std::span<const std::uint32_t> Simulation::ids() const { return impl_->current().id; }
std::span<const Vec3> Simulation::positions() const { return impl_->current().position; }
std::span<const Vec3> Simulation::velocities() const { return impl_->current().velocity; }
std::span<const std::uint16_t> Simulation::species() const { return impl_->current().species; }

std::vector<std::string> Simulation::species_names() const {
  return impl_->engine.model().species_names();
}

std::uint64_t Simulation::state_hash() const { return impl_->engine.hash(); }

}  // namespace shoal
