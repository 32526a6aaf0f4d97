#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/geometry/collision_world.hpp"
#include "core/model/state/snapshot.hpp"
#include "core/model/step/motion_data.hpp"

namespace shoal::core {

struct AgentInspection;

/// An obstacle at one instant. One that crosses a periodic boundary has an instance on each side.
struct ObstacleInstance {
  Shape shape;
  Affine transform;
  std::size_t table = 0;  ///< index of its [[obstacle]] in the scene
  Vec3d velocity;         ///< of the origin of its `transform`
  Vec3d angular_velocity;
};

/// The agents of a frame, while they are still in GPU memory.
struct DeviceFrame {
  std::shared_ptr<const Snapshot> current;
  std::shared_ptr<const Snapshot> previous;  ///< the step before; null if `lag` is 0
  double lag = 0;                            ///< see `interpolate`
};

/// The agents at one instant, in id order. This is what outputs and measurements read.
struct Frame {
  std::int64_t number = 0;
  double time = 0;
  /// A column is empty unless it reaches frames and the model needs it.
#define SHOAL_COLUMN(name, type, ...) std::vector<type> name;
#include "core/model/state/columns.inl"
#undef SHOAL_COLUMN
  std::array<std::vector<float>, kMaxAttributes> attributes;
  /// All that `length` follows from, but for ids and species. While it is unchanged, `capture` need
  /// not draw the random numbers again.
  std::vector<double> length_inputs;
  /// Obstacles and targets are filled in for the frames of a run, and not by `capture`.
  std::vector<ObstacleInstance> obstacles;
  std::vector<Vec3d> targets;
  std::shared_ptr<const AgentInspection> highlighted;  ///< see `look.highlight`
  /// If this is set, the columns are empty, and `fetch` reads them back.
  DeviceFrame on_device;
  /// In a run that measures, the last whole step if the frame lies between two. Otherwise null.
  std::shared_ptr<const Frame> step_before;

  [[nodiscard]] std::size_t size() const { return id.size(); }
  [[nodiscard]] float scale_of(std::size_t i) const { return scale.empty() ? 1 : scale[i]; }
};

/// A float column that formats write under its own name.
struct Attribute {
  const ColumnInfo* info;
  std::string_view name;
  std::span<const float> values;
};

/// Those of the model's columns that reach `level`. With an empty frame, it just lists them.
std::vector<Attribute> attributes_of(const Frame& frame, const Model& model, Visibility level);

std::size_t frame_bytes_per_agent(const Model& model);

/// Gives agent `i` a position that may lie across a side of a wrapping world from its present one.
void move_in_frame(Frame& frame, std::size_t i, const Vec3d& position, const MotionData& motion);

/// Copies the agents of a state into `frame`, whose memory it reuses.
void capture(const State& state, const Model& model, const ThreadPool& workers, Frame& frame);

/// Moves `frame` back by the fraction `lag` of a step, linearly toward `previous`, using the
/// minimum image across a periodic boundary. Agents missing from `previous` are unchanged.
void interpolate(Frame& frame, const Frame& previous, double lag, const Model& model,
                 const ThreadPool& workers);

/// If the agents are on the GPU, reads `subset` back into `fetched` and returns that. Otherwise
/// returns `frame` itself, with all its agents.
const Frame& fetch(const Frame& frame, const AgentSubset& subset, const Model& model,
                   const ThreadPool& workers, Frame& fetched);

/// Reads back all the agents of a frame that are still on the GPU.
void fetch_in_place(Frame& frame, const Model& model, const ThreadPool& workers);

}  // namespace shoal::core
