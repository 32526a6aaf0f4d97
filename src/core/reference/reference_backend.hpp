#pragma once

#include <memory>

#include "core/model/state/agent_inspection.hpp"
#include "core/model/step/backend.hpp"
#include "core/model/step/motion_data.hpp"

/// The back end that the others are tested against: all pairs, double precision, no shortcuts.
namespace shoal::core::reference {

/// All that an agent may read during a step.
struct StepContext {
  const Model& model;
  const MotionData& motion;
  const State& state;
  const StepInput& input;
  double fraction = 1;  ///< of the step, for an agent that is born during it
};

/// What a behavior does to an agent.
struct Effect {
  Vec3d acceleration;
  double bank = 0;
  double progress = 0;
  bool coincident = false;  ///< with a neighbor
  bool kills = false;
  std::optional<std::uint32_t> killer;  ///< the id of the neighbor that comes closest to it
  std::array<double, kGuidanceFields> guidance{};

  // These come from its `code` and its `when`.
  double weight = 1;              ///< of its built-in law
  bool replaces_heading = false;  ///< whether it undoes the earlier heading rules
  std::optional<Vec3d> velocity;
  std::optional<SpeciesId> species;
  bool reproduces = false;
  std::optional<std::uint32_t> failed_check;
};

/// An agent's attributes, as the behaviors of a step change them.
using Attributes = std::array<float, kMaxAttributes>;

struct Neighborhood {
  struct Neighbor {
    Vec3d offset;
    std::size_t index;
  };

  std::vector<Neighbor> neighbors;
  bool coincident = false;  ///< with a neighbor, in view or not
};

/// The neighbors that a pair law receives for agent `i`. `row` is the index of its species among
/// the behavior's actors.
Neighborhood find_neighbors(const StepContext& context, const ActiveBehavior& active,
                            std::size_t row, std::size_t i);

struct SurfaceNeighbor {
  Vec3d offset;
  Vec3d velocity;
};

/// The nearest point of the obstacles that a law reacts to, if any is in its range.
std::optional<SurfaceNeighbor> find_surface(const StepContext& context, const LawData& law,
                                            std::size_t i);

/// Casts straight ahead, then in each of the law's directions in turn, until a ray is clear.
std::vector<RaySample> cast_rays(const StepContext& context, const LawData& law, std::size_t i);

/// The effect of one behavior on the agent at index `i` of the state.
Effect evaluate(const StepContext& context, const ActiveBehavior& active, std::size_t i);

struct StepOutcome {
  std::optional<StepFailure> failure;
  bool is_pinched = false;
  bool has_hit = false;
  bool dies = false;
  bool reproduces = false;
};

/// Advances agent `i` by one step, into the same index of `next`. Does not update its pose.
StepOutcome advance(const StepContext& context, std::size_t i, State& next);

std::unique_ptr<Backend> make_backend(const ThreadPool& workers);

}  // namespace shoal::core::reference
