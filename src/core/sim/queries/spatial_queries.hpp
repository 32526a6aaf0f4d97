#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "core/sim/queries/agent_index.hpp"

namespace shoal::core {

class Simulation;

/// The host's questions about the agents at the clock's time, and about the obstacles. Points are
/// in the scene's coordinates. Each species that is asked about gets an index, which lasts until
/// the agents change. An empty name means all species.
class SpatialQueries {
 public:
  explicit SpatialQueries(Simulation& simulation) : simulation_(simulation) {}

  std::vector<Neighbor> ball(Vec3 center, double radius, std::string_view species);
  std::vector<Neighbor> nearest(Vec3 point, std::size_t k, std::string_view species);
  std::optional<RayHit> raycast(const Ray& ray);

 private:
  const AgentIndex& index_of(std::string_view species, std::string_view where);
  [[nodiscard]] Vec3d local(Vec3 point, std::string_view where) const;
  [[nodiscard]] std::optional<RayHit> hit_obstacle(const Vec3d& from, const Vec3d& direction,
                                                   double distance) const;

  Simulation& simulation_;
  std::uint64_t frame_revision_ = 0;
  std::map<std::string, std::unique_ptr<AgentIndex>, std::less<>> indexes_;
};

}  // namespace shoal::core
