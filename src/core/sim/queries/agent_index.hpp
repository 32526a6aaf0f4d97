#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/model/step/motion_data.hpp"
#include "core/sim/measure/point_tree.hpp"
#include "shoal/query.hpp"

namespace shoal::core {

/// Some agents in a BVH, for queries about single points and rays. It is exact across the sides of
/// a wrapping world.
class AgentIndex {
 public:
  struct Agents {
    std::vector<std::uint32_t> ids;  ///< ascending
    std::vector<SpeciesId> species;
    std::vector<Vec3> positions;
  };

  struct SphereHit {
    std::uint32_t id;
    double distance;
    Vec3d normal;
  };

  AgentIndex(Agents agents, const World& world, const ThreadPool& workers);

  /// In id order.
  [[nodiscard]] std::vector<Neighbor> within(const Vec3d& center, double radius) const;
  /// Nearest first. Of two at one distance, the lower id comes first.
  [[nodiscard]] std::vector<Neighbor> nearest(const Vec3d& point, std::size_t k) const;
  /// The first agent's sphere on a segment. In a wrapping world, that must start in the box and be
  /// at most half as long as its shortest side. `direction` is a unit vector.
  [[nodiscard]] std::optional<SphereHit> first_hit(const Vec3d& from, const Vec3d& direction,
                                                   double distance, const MotionData& motion) const;

 private:
  using Box = cpu::KnnTree::Box;

  /// Calls `visit(id, position)` on the agents in each leaf whose `bound` is at most `limit`, in
  /// rising order of that among siblings. `visit` may lower `limit`.
  template <class Bound, class Visit>
  void search(const Bound& bound, const double& limit, const Visit& visit) const;
  template <class Bound, class Visit>
  void descend(std::size_t level, std::size_t first, const Bound& bound, const double& limit,
               const Visit& visit) const;

  [[nodiscard]] Aabb bounds_of(const Box& box) const;
  [[nodiscard]] double squared_distance(const Box& box, const Vec3d& point) const;
  /// A point's image in the box, and the shortest offset from such a point to an agent.
  [[nodiscard]] Vec3d image_in_box(const Vec3d& point) const;
  [[nodiscard]] Vec3d shortest(Vec3d offset) const;

  Agents agents_;
  World world_;
  Vec3d half_period_;  ///< infinite along an axis that does not wrap
  PointTree tree_;
};

}  // namespace shoal::core
