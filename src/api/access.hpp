#pragma once

#include "api/memory_loader.hpp"
#include "api/native_host.hpp"
#include "core/sim/queries/spatial_queries.hpp"
#include "core/sim/simulation.hpp"
#include "shoal/simulation.hpp"

namespace shoal {

/// The state behind the public `Simulation` (pimpl).
struct Simulation::Impl {
  /// Creates no agents.
  Impl(core::Scene scene, const Options& options, const core::Chunks& chunks = {})
      : loader(options.assets, scene.folder(), api::native_loader()),
        engine(std::move(scene), options, {loader, api::native_host().make_gpu_backend}, chunks) {}

  /// A point from the caller, relative to the world's origin.
  [[nodiscard]] core::Vec3d local(Vec3 point, std::string_view where) const;

  api::MemoryLoader loader;
  core::Simulation engine;
  core::SpatialQueries queries{engine};
  std::unique_ptr<Looks> looks;                 ///< made when it is first asked for
  std::vector<Vec3> true_positions;             ///< used only if the origin is not zero
  std::uint64_t true_positions_revision = 0;    ///< that of their frame
  std::optional<core::Checkpoint> loaded_from;  ///< without its agents
};

/// Gives the other parts of the public interface access to a simulation's internals.
struct api::Access {
  using Impl = shoal::Simulation::Impl;

  static Impl& impl_of(const shoal::Simulation& simulation) { return *simulation.impl_; }
  /// Moves the agents out of the checkpoint.
  static shoal::Simulation resume(Checkpoint& checkpoint, const Options& options);
};

}  // namespace shoal
