#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/export/scene_format.hpp"

namespace shoal::io {

/// The agents and obstacles that appear in a run, collected in one pass over its frames.
struct Manifest {
  /// An agent's state in the first frame in which it appears.
  struct Agent {
    std::uint32_t id;
    SpeciesId species;
    float length;  ///< at its full size, in meters
    Vec3 position;
    Quat orientation;
    /// The first frame that has it, and the first after that which does not. These count the
    /// exported frames from 0.
    std::size_t birth;
    std::size_t death;  ///< `kAbsent` if it outlives the run
  };

  /// An obstacle, or one of its periodic images in a wrapping world.
  struct Instance {
    ExportObstacle* obstacle;
    ExportFrame::ObstaclePose first_pose;
    bool moves = false;
    std::size_t frame_count = 0;
  };

  /// Collects only the agents of species for which `listed` is true.
  Manifest(const ExportJob& job, std::vector<bool> listed);

  /// The agent's row in the frame, or `kAbsent`.
  [[nodiscard]] static std::size_t row_of(const Agent& agent, const Frame& frame);
  /// For each instance, its placement in this frame, if it is present.
  [[nodiscard]] std::vector<std::optional<ObstaclePlacement>> placements_in(
      const ExportFrame& snapshot) const;

  static constexpr std::size_t kAbsent = SIZE_MAX;

  std::vector<bool> is_listed;
  std::vector<Agent> agents;              ///< in id order
  std::vector<ExportObstacle> obstacles;  ///< each at its maximum size over the run
  std::vector<Instance> instances;
  bool population_changes = false;  ///< in any species, listed or not
  std::size_t frame_count = 0;
  std::int64_t first_frame = 0;
  std::int64_t last_frame = 0;
  visual::CameraPose first_camera;

 private:
  void record_births(const Frame& frame, const Model& model);
  void record_deaths(std::span<const std::uint32_t> earlier_ids, const Frame& frame);
  void record_obstacles(const ExportFrame& snapshot);

  /// Keyed by name and periodic image. Hidden obstacles map to `kAbsent`.
  std::map<std::pair<std::string, std::uint32_t>, std::size_t> instance_index_;
};

}  // namespace shoal::io
