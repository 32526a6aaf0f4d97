#pragma once

#include "core/sim/playhead.hpp"
#include "shoal/simulation.hpp"
#include "api/host.hpp"

namespace shoal {

/// The state behind the public `Simulation` (pimpl).
struct Simulation::Impl {
  /// Creates no agents.
  Impl(core::Scene scene, const Options& options, const core::Notes& notes = {})
      : engine(std::move(scene), options, core::native_host(), notes) {}

  /// Spawns the agents, and runs the warm-up.
  void start();

  core::Simulation engine;
  core::Playhead playhead{engine};
};

/// Gives the Python bindings access to the internals of the public class.
struct core::Access {
  using Impl = shoal::Simulation::Impl;

  static shoal::Simulation wrap(std::unique_ptr<Impl> impl) {
    return shoal::Simulation(std::move(impl));
  }
  static Impl& inside(const shoal::Simulation& simulation) { return *simulation.impl_; }
};

}  // namespace shoal
