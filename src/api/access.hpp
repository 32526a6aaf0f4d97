#pragma once

#include "core/sim/playhead.hpp"
#include "shoal/simulation.hpp"
#include "api/host.hpp"

namespace shoal {

struct Simulation::Impl {
  /// It has no agents yet.
  Impl(core::Scene scene, const Options& options, const core::Notes& notes = {})
      : engine(std::move(scene), options, core::native_host(), notes) {}

  /// Spawns the agents, and runs the warm-up.
  void start();

  core::Simulation engine;
  core::Playhead playhead{engine};
};

/// Lets the Python module build on the public class, and go further than it does.
struct core::Access {
  using Impl = shoal::Simulation::Impl;

  static shoal::Simulation wrap(std::unique_ptr<Impl> impl) {
    return shoal::Simulation(std::move(impl));
  }
  static Impl& inside(const shoal::Simulation& simulation) { return *simulation.impl_; }
};

}  // namespace shoal
