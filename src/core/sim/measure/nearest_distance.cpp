#include "core/sim/measure/nearest_distance.hpp"

#include <bit>
#include <numeric>
#include <vector>

#include "core/cpu/search/knn_query.hpp"

namespace shoal::core {

double mean_nearest_distance(const PointTree& points, const World& world,
                             const ThreadPool& workers) {
  if (points.size() < 2) return 0;
  const cpu::KnnQuery query{.actors = points.tree(), .neighbors = points.tree(), .world = world};
  const cpu::KnnKernel search = cpu::knn_kernel(cpu::choose_simd(""), world.dimensions);
  std::vector<double> distances(points.size());
  const auto record = [&](const cpu::KnnResult& found) {
    for (const cpu::KnnResult::Entry entry : found.entries) {
      for (std::uint32_t lanes = entry.lanes; lanes != 0; lanes &= lanes - 1) {
        const std::size_t i = found.group.begin + std::countr_zero(lanes);
        distances[i] = length(world.minimum_image(points[entry.index] - points[i]));
      }
    }
  };
  workers.for_ranges(points.size(), 64 * cpu::KnnTree::kBlock,
                     [&](IndexRange range) { search(query, range, record); });
  return std::accumulate(distances.begin(), distances.end(), 0.0) /
         static_cast<double>(distances.size());
}

}  // namespace shoal::core
