#pragma once

#include "api/native_host.hpp"
#include "core/sim/simulation.hpp"
#include "shoal/simulation.hpp"

namespace shoal {

/// The state behind the public `Simulation` (pimpl).
struct Simulation::Impl {
  /// Creates no agents.
  Impl(core::Scene scene, const Options& options, const core::Chunks& chunks = {})
      : engine(std::move(scene), options, api::native_host(), chunks) {}

  /// Spawns the agents, and runs the warm-up.
  void start();

  /// A point from the caller, relative to the world's origin.
  [[nodiscard]] core::Vec3d local(Vec3 point, std::string_view where) const;

  core::Simulation engine;
  std::vector<Vec3> true_positions;  ///< used only if the origin is not zero
};

/// Gives the Python bindings access to the internals of the public class.
struct core::Access {
  using Impl = shoal::Simulation::Impl;

  static shoal::Simulation wrap(std::unique_ptr<Impl> impl) {
    return shoal::Simulation(std::move(impl));
  }
  static Impl& impl_of(const shoal::Simulation& simulation) { return *simulation.impl_; }
};

}  // namespace shoal
