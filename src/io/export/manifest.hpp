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

  /// For each agent, its row in the frame, or `kAbsent`.
  [[nodiscard]] std::vector<std::size_t> rows_in(const Frame& frame) const;
  /// For each instance, its transform in this frame, if it is present.
  [[nodiscard]] std::vector<std::optional<Affine>> transforms_in(const ExportFrame& snapshot) const;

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
  void record_agents(const Frame& frame, const Model& model);
  void record_obstacles(const ExportFrame& snapshot);

  /// Keyed by name and periodic image. Hidden obstacles map to `kAbsent`.
  std::map<std::pair<std::string, std::uint32_t>, std::size_t> instance_index_;
};

}  // namespace shoal::io
