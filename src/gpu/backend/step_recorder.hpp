#pragma once

#include <memory>

#include "core/model/step/backend.hpp"
#include "gpu/backend/device_state.hpp"
#include "gpu/backend/mesh_store.hpp"
#include "gpu/backend/pass_runner.hpp"

namespace shoal::gpu::backend {

/// A copy of a StepInput, so that its step can be recorded later, and again after a halt.
struct StepCommand {
  std::shared_ptr<const Plan> plan;
  std::vector<LawUniforms> laws;
  CollisionWorldCopy collision_world;
  std::shared_ptr<const ExternalForces> forces;
  word reported_contacts = 0;  ///< CONTACT flags
  std::shared_ptr<const SpeciesData> species;
  std::shared_ptr<const LocomotionInput> locomotion;
};

/// Records the dispatches of a step: index building, the passes and integration.
class StepRecorder {
 public:
  StepRecorder(Dispatcher& dispatcher, std::shared_ptr<const Model> model);

  /// Scratch memory on the device.
  static std::size_t bytes_per_agent(const Model& model);

  /// Call before the first step after each `Dispatcher::finish`. `rounds` is how many to record for
  /// kernels that may need several.
  void begin(word rounds);
  /// Reads `view` and writes `next`. It marks those of `next` who die or reproduce, if any can.
  void record(const StepCommand& command, const StateView& view, DeviceState& next,
              AgentMarks& dead, AgentMarks& parents);

  /// See `Backend::contacts`. It waits for the device.
  Contacts contacts();

 private:
  Accumulators clear_accumulators(const Plan& plan, std::size_t agents);
  void build_indexes(const Plan& plan, const StateView& view);
  void put_forces(const ExternalForces* forces);
  void put_species(const SpeciesData& species);
  void put_locomotion(const LocomotionInput& locomotion);

  Dispatcher& dispatcher_;
  std::shared_ptr<const Model> model_;
  PassRunner runner_{dispatcher_};
  std::vector<SpatialIndex> indexes_;
  std::array<RadixSorter, MAX_JOBS> sorters_;
  Buffer accelerations_;
  Buffer unsmoothed_;
  Buffer progress_;
  Buffer weights_;
  Buffer temporaries_;
  Buffer attributes_;
  Buffer guidance_;
  Buffer contacts_;
  Buffer carry_;

  // Valid until the dispatcher finishes.
  word rounds_ = 1;
  IntegrateJob integrate_job_{};
  const Plan* uploaded_plan_ = nullptr;
  Address tables_ = 0;
};

}  // namespace shoal::gpu::backend
