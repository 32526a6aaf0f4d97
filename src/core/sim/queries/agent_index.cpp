#include "core/sim/queries/agent_index.hpp"

#include <algorithm>
#include <queue>

namespace shoal::core {
namespace {

Neighbor neighbor_at(std::uint32_t id, const Vec3d& offset) {
  return {id, static_cast<float>(length(offset)), to_vec3(offset)};
}

/// How far along a ray it enters a box, or infinity if it misses.
double entry_distance(const Aabb& box, const Vec3d& from, const Vec3d& direction) {
  double enter = 0;
  double leave = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis) {
    const double low = box.low[axis] - from[axis];
    const double high = box.high[axis] - from[axis];
    if (direction[axis] == 0) {
      if (low > 0 || high < 0) return HUGE_VAL;
      continue;
    }
    enter = std::max(enter, (direction[axis] > 0 ? low : high) / direction[axis]);
    leave = std::min(leave, (direction[axis] > 0 ? high : low) / direction[axis]);
  }
  return enter <= leave ? enter : HUGE_VAL;
}

/// The same for a sphere at `offset` from the ray's start. It is 0 if that is inside.
double entry_distance(const Vec3d& offset, double radius, const Vec3d& direction) {
  if (length(offset) <= radius) return 0;
  const double along = dot(offset, direction);
  const Vec3d miss = offset - along * direction;
  const double half_chord_squared = radius * radius - dot(miss, miss);
  return along > 0 && half_chord_squared >= 0 ? along - std::sqrt(half_chord_squared) : HUGE_VAL;
}

/// The translations to the box and, if it wraps, to those around it.
std::vector<Vec3d> neighboring_images(const World& world) {
  std::vector<Vec3d> shifts(1);
  for (int axis = 0; axis < world.dimensions && world.boundary == Boundary::kWrap; ++axis) {
    for (std::size_t k = shifts.size(); k-- > 0;) {
      for (const double side : {-1, 1}) {
        Vec3d shift = shifts[k];
        shift[axis] = side * world.size[axis];
        shifts.push_back(shift);
      }
    }
  }
  return shifts;
}

}  // namespace

AgentIndex::AgentIndex(Agents agents, const World& world, const ThreadPool& workers)
    : agents_(std::move(agents)),
      world_(world),
      half_period_(HUGE_VAL),
      tree_(agents_.positions, world.dimensions, workers, agents_.ids) {
  for (int axis = 0; axis < world.dimensions && world.boundary == Boundary::kWrap; ++axis)
    half_period_[axis] = world.size[axis] / 2;
}

Vec3d AgentIndex::image_in_box(const Vec3d& point) const {
  return world_.contains(point) ? point
                                : world_.center() + world_.minimum_image(point - world_.center());
}

Vec3d AgentIndex::shortest(Vec3d offset) const {
  const auto fold = [](double x, double half) {
    return x >= half ? x - 2 * half : (x < -half ? x + 2 * half : x);
  };
  return {fold(offset.x, half_period_.x), fold(offset.y, half_period_.y),
          fold(offset.z, half_period_.z)};
}

template <class Bound, class Visit>
void AgentIndex::search(const Bound& bound, const double& limit, const Visit& visit) const {
  if (!agents_.ids.empty()) descend(tree_.tree().levels().size() - 1, 0, bound, limit, visit);
}

template <class Bound, class Visit>
void AgentIndex::descend(std::size_t level, std::size_t first, const Bound& bound,
                         const double& limit, const Visit& visit) const {
  using cpu::KnnTree;
  std::array<std::pair<double, std::size_t>, KnnTree::kBranches> near;
  auto end = near.begin();
  for (std::size_t b = first; b < first + KnnTree::kBranches; ++b) {
    const Box& box = tree_.tree().levels()[level][b];
    if (box.low[0] > box.high[0]) break;
    const std::pair entry(bound(box), b);
    if (!(entry.first <= limit)) continue;
    auto at = end++;
    for (; at != near.begin() && entry < at[-1]; --at) *at = at[-1];
    *at = entry;
  }
  for (auto entry = near.begin(); entry != end && entry->first <= limit; ++entry) {
    if (level > 0) {
      descend(level - 1, entry->second * KnnTree::kBranches, bound, limit, visit);
      continue;
    }
    const std::size_t begin = entry->second * KnnTree::kBlock;
    for (std::size_t i = begin; i < std::min(begin + KnnTree::kBlock, tree_.size()); ++i)
      visit(tree_.tree().agents().id[i], tree_[i]);
  }
}

Aabb AgentIndex::bounds_of(const Box& box) const {
  const bool is_3d = world_.dimensions == 3;
  return {{box.low[0], box.low[1], is_3d ? box.low[2] : 0},
          {box.high[0], box.high[1], is_3d ? box.high[2] : 0}};
}

double AgentIndex::squared_distance(const Box& box, const Vec3d& point) const {
  const Aabb bounds = bounds_of(box);
  const Vec3d gap = max(abs(shortest(bounds.center() - point)) - 0.5 * bounds.size(), Vec3d(0));
  return dot(gap, gap) * (1 - 1e-9);  // rounding must not hide an agent at the very limit
}

std::vector<Neighbor> AgentIndex::within(const Vec3d& center, double radius) const {
  const Vec3d from = image_in_box(center);
  const double limit = radius * radius;
  std::vector<Neighbor> found;
  search([&](const Box& box) { return squared_distance(box, from); }, limit,
         [&](std::uint32_t id, const Vec3d& position) {
           const Vec3d offset = shortest(position - from);
           if (dot(offset, offset) <= limit) found.push_back(neighbor_at(id, offset));
         });
  std::ranges::sort(found, {}, &Neighbor::id);
  return found;
}

std::vector<Neighbor> AgentIndex::nearest(const Vec3d& point, std::size_t k) const {
  if (k == 0) return {};
  using Candidate = std::pair<double, Neighbor>;
  const auto is_nearer = [](const Candidate& a, const Candidate& b) {
    return std::tie(a.first, a.second.id) < std::tie(b.first, b.second.id);
  };
  const Vec3d from = image_in_box(point);
  double limit = HUGE_VAL;
  std::priority_queue<Candidate, std::vector<Candidate>, decltype(is_nearer)> best;
  search([&](const Box& box) { return squared_distance(box, from); }, limit,
         [&](std::uint32_t id, const Vec3d& position) {
           const Vec3d offset = shortest(position - from);
           if (dot(offset, offset) > limit) return;
           best.emplace(dot(offset, offset), neighbor_at(id, offset));
           if (best.size() > k) best.pop();
           if (best.size() == k) limit = best.top().first;
         });
  std::vector<Neighbor> found(best.size());
  for (; !best.empty(); best.pop()) found[best.size() - 1] = best.top().second;
  return found;
}

std::optional<AgentIndex::SphereHit> AgentIndex::first_hit(const Vec3d& from,
                                                           const Vec3d& direction, double distance,
                                                           const MotionData& motion) const {
  double largest = 0;
  for (const auto& params : motion.max_params) largest = std::max(largest, params.radius);
  std::optional<SphereHit> hit;
  for (const Vec3d& shift : neighboring_images(world_)) {
    const Vec3d start = from + shift;
    const auto enters = [&](const Box& box) {
      return entry_distance(bounds_of(box).padded(largest), start, direction);
    };
    search(enters, distance, [&](std::uint32_t id, const Vec3d& position) {
      const Vec3d offset = position - start;
      if (entry_distance(offset, largest, direction) > distance) return;
      const std::size_t row = std::ranges::lower_bound(agents_.ids, id) - agents_.ids.begin();
      const double radius = motion.agent_params(agents_.species[row], id).radius;
      const double entry = entry_distance(offset, radius, direction);
      if (entry > distance || (entry == distance && hit && hit->id < id)) return;
      distance = entry;
      hit = {
          id, entry,
          entry > 0 && radius > 0 ? (1 / radius) * (entry * direction - offset) : -1.0 * direction};
    });
  }
  return hit;
}

}  // namespace shoal::core
