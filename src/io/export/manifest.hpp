#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/export/scene_format.hpp"
#include "visual/agent_looks.hpp"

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
    /// The first frame that has it, and the one after the last that does. These count the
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

  /// What is listed for an agent that changes its species.
  enum class Entries { kOnePerAgent, kOnePerSpecies };

  /// Collects only the agents of species for which `listed` is true.
  Manifest(const ExportJob& job, std::vector<bool> listed, Entries entries);

  /// The agent's row in the frame, or `kAbsent`.
  [[nodiscard]] std::size_t row_of(const Agent& agent, const Frame& frame) const;
  /// For each instance, its placement in this frame, if it is present.
  [[nodiscard]] std::vector<std::optional<ObstaclePlacement>> placements_in(
      const ExportFrame& snapshot) const;

  static constexpr std::size_t kAbsent = SIZE_MAX;

  visual::AgentLooks looks;
  std::vector<bool> is_listed;
  std::vector<bool> appears;              ///< by species, among those that are listed
  std::vector<Agent> agents;              ///< in id order
  std::vector<ExportObstacle> obstacles;  ///< each at its maximum size over the run
  std::vector<Instance> instances;
  bool population_changes = false;  ///< in any species, listed or not
  bool species_change = false;      ///< whether some agent's may
  std::size_t frame_count = 0;
  std::int64_t first_frame = 0;
  std::int64_t last_frame = 0;
  visual::CameraPose first_camera;

 private:
  void record_births(const Frame& frame);
  [[nodiscard]] std::uint64_t key_of(std::uint32_t id, SpeciesId species) const;
  /// Among the first `count` agents. Null if there is none.
  Agent* find(std::uint32_t id, SpeciesId species, std::size_t count);
  void record_obstacles(const ExportFrame& snapshot);

  Entries entries_;
  /// Keyed by name and periodic image. Hidden obstacles map to `kAbsent`.
  std::map<std::pair<std::string, std::uint32_t>, std::size_t> instance_index_;
};

}  // namespace shoal::io
