#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/geometry/set.hpp"
#include "core/model/motion.hpp"
#include "core/model/state/snapshot.hpp"
#include "shoal/quat.hpp"
#include "shoal/vec3.hpp"

namespace shoal::core {

/// An obstacle at one moment. One that reaches over a wrap stands on both sides.
struct Standing {
  Shape shape;
  Affine transform;
  std::size_t table = 0;  ///< which [[obstacle]] of the scene it is
};

/// The agents of a frame, while they are still on a device.
struct HeldAgents {
  std::shared_ptr<const Snapshot> later;
  std::shared_ptr<const Snapshot> earlier;  ///< the step before, if there is a lag
  double lag = 0;                           ///< as `interpolate` takes it
};

/// The agents at one moment, in id order. This is what outputs and measurements read.
struct Frame {
  std::int64_t number = 0;
  double time = 0;
  std::vector<std::uint32_t> id;
  std::vector<SpeciesId> species;
  std::vector<Vec3> position;
  std::vector<Vec3> velocity;
  /// These are empty if the state has none.
  std::vector<Vec3> heading;
  std::vector<Quat> orientation;
  std::vector<float> phase;
  /// What is left of each agent's size, from 1 down to 0. Empty unless a species shrinks.
  std::vector<float> scale;
  /// The set, in the frames of a take.
  std::vector<Standing> obstacles;
  std::vector<Point> targets;
  /// If it has these, its columns are empty, and `fetch` gives a frame that has them.
  HeldAgents held;

  [[nodiscard]] std::size_t size() const { return id.size(); }
  [[nodiscard]] float scale_of(std::size_t i) const { return scale.empty() ? 1 : scale[i]; }
};

bool needs_scale(const Model& model);
std::size_t frame_bytes_per_agent(const Model& model);

/// Copies the agents of a state into `frame`, whose memory it reuses.
void capture(const State& state, const Model& model, const Workers& workers, Frame& frame);

/// Takes `frame` back by the fraction `lag` of a step, along the straight line to `earlier`,
/// which goes the short way across a wrap. An agent that `earlier` lacks stays as it is.
void interpolate(Frame& frame, const Frame& earlier, double lag, const Model& model,
                 const Workers& workers);

/// A frame with some of the agents of `frame` in its columns, which is `fetched` if they are held.
/// Else it is `frame` itself, with all of them.
const Frame& fetch(const Frame& frame, const Sample& sample, const Model& model,
                   const Workers& workers, Frame& fetched);

}  // namespace shoal::core
