#include "core/sim/ejection.hpp"

#include <algorithm>
#include <mutex>

#include "core/geometry/queries.hpp"
#include "core/model/spawning/spawn_sampler.hpp"

namespace shoal::core {
namespace {

/// To the 26 neighbors of a cell in a grid, or the 8 in 2D. Some run along any level floor.
std::vector<Vec3d> search_directions(int dimensions) {
  std::vector<Vec3d> directions;
  for (int cell = 0; cell < 27; ++cell) {
    const std::div_t layer = std::div(cell, 9);
    const std::div_t row = std::div(layer.rem, 3);
    const Vec3d offset(row.rem - 1, row.quot - 1, layer.quot - 1);
    if (length(offset) > 0 && (dimensions == 3 || offset.z == 0))
      directions.push_back((1 / length(offset)) * offset);
  }
  return directions;
}

/// The shell that a point is in, for each mesh that it is in, by obstacle.
using Enclosures = std::map<std::size_t, std::pair<const Mesh*, int>>;

Enclosures enclosures_of(const CollisionWorld& obstacles, const Vec3d& point) {
  Enclosures found;
  for (std::size_t k = 0; k < obstacles.colliders().size(); ++k) {
    if (obstacles.mesh_of(k) == nullptr) continue;
    const int shell = shell_around(obstacles, k, point);
    if (shell != Shells::kExterior) found[obstacles.tag_of(k)] = {obstacles.mesh_of(k), shell};
  }
  return found;
}

/// An agent may come to be outside an open shell, which it could have flown out of.
bool keeps_sides(const Enclosures& before, const Enclosures& after) {
  const auto is_in = [](const Enclosures& all, const auto& entry) {
    return std::ranges::find(all, entry) != all.end();
  };
  return std::ranges::all_of(after, [&](const auto& entry) { return is_in(before, entry); }) &&
         std::ranges::all_of(before, [&](const auto& entry) {
           return is_in(after, entry) ||
                  !entry.second.first->shells().is_closed(entry.second.second);
         });
}

/// Finds room for one agent.
class RoomSearch {
 public:
  /// `appeared` and `moved` are the free space among those obstacles of the change.
  RoomSearch(const EjectionContext& context, const MotionData& motion, const FreeSpace& appeared,
             const FreeSpace& moved, std::size_t index)
      : change_(context.change),
        world_(context.model.world),
        motion_(motion),
        appeared_(appeared),
        moved_(moved),
        start_(context.state.position.get(index)),
        radius_(motion.agent_params(context.state.species[index], context.state.id[index]).radius),
        sides_(enclosures_of(change_.moved_from, start_)) {}

  [[nodiscard]] bool is_in_solid() const { return !is_on_free_sides(start_); }
  [[nodiscard]] bool has_room() const { return has_room_at(start_, 0.9 * radius_); }

  /// The nearest position with room, if there is any. Unless it must, the agent does not go through
  /// an obstacle that moved.
  [[nodiscard]] std::optional<Vec3d> find(const std::vector<Vec3d>& directions) const {
    if (change_.jumps.empty() && !change_.moved.colliders().empty()) {
      if (const auto offset = search(directions, false)) return wrapped(start_ + lifted(*offset));
    }
    if (const auto offset = search(directions, true)) return wrapped(start_ + lifted(*offset));
    return std::nullopt;
  }

 private:
  [[nodiscard]] Vec3d wrapped(const Vec3d& point) const {
    return world_.boundary == Boundary::kWrap ? MotionData::Law().wrap(point, motion_.box) : point;
  }

  [[nodiscard]] bool is_on_free_sides(const Vec3d& point) const {
    return appeared_.obstacle_containing(point) == nullptr &&
           moved_.obstacle_containing(point) == nullptr &&
           keeps_sides(sides_, enclosures_of(change_.moved, point));
  }

  [[nodiscard]] bool has_room_at(const Vec3d& point, double radius) const {
    const auto touches = [&](const CollisionWorld& obstacles) {
      scalar::Queries queries{obstacles.view()};
      return queries.sweep(queries.path_between(point, point, radius), true, SWEEP_MOVING).found;
    };
    return !touches(change_.appeared) && !touches(change_.moved) && !touches(change_.unchanged) &&
           is_on_free_sides(point);
  }

  /// What takes a body at `point` clear of the first of these obstacles that it touches.
  [[nodiscard]] std::optional<Vec3d> push_out(const CollisionWorld& obstacles,
                                              const Vec3d& point) const {
    scalar::Queries queries{obstacles.view()};
    const auto path = queries.path_between(point, point, radius_);
    const auto hit = queries.sweep(path, true, SWEEP_FROZEN);
    if (!hit.found) return std::nullopt;
    Vec3d push = ((1 + 1e-5) * hit.push_out + path.margin) * hit.normal;
    if (world_.dimensions == 2) push.z = 0;
    return push;
  }

  /// Lifts a candidate off a still surface, such as a floor that the body has grown into.
  [[nodiscard]] Vec3d lifted(const Vec3d& offset) const {
    return offset + push_out(change_.unchanged, wrapped(start_ + offset)).value_or(Vec3d());
  }

  [[nodiscard]] bool accepts(const Vec3d& candidate, bool may_cross_moved) const {
    const auto is_reachable = [&](const Vec3d& offset) {
      return CollisionWorld::is_in_sight(change_.unchanged.view(), start_, offset) &&
             (may_cross_moved ||
              CollisionWorld::is_in_sight(change_.moved_from.view(), start_, offset));
    };
    if (!is_reachable(candidate)) return false;
    const Vec3d offset = lifted(candidate);
    return has_room_at(wrapped(start_ + offset), radius_) && is_reachable(offset);
  }

  /// The shortest way out of a primitive shape, and the jump of a room that the agent was in.
  [[nodiscard]] std::vector<Vec3d> guesses() const {
    std::vector<Vec3d> offsets = change_.jumps;
    for (const CollisionWorld* obstacles : {&change_.appeared, &change_.moved}) {
      if (const auto push = push_out(*obstacles, start_)) offsets.push_back(*push);
    }
    for (Vec3d& offset : offsets) offset.z = world_.dimensions == 3 ? offset.z : 0;
    return offsets;
  }

  /// Doubles the distance until some directions have room, and then bisects among those.
  [[nodiscard]] std::optional<Vec3d> search(const std::vector<Vec3d>& directions,
                                            bool may_cross_moved) const {
    std::optional<Vec3d> best;
    for (const Vec3d& offset : guesses()) {
      if ((!best || length(offset) < length(*best)) && accepts(offset, may_cross_moved))
        best = offset;
    }
    const auto open_at = [&](double distance, std::vector<Vec3d> candidates) {
      std::erase_if(candidates, [&](const Vec3d& direction) {
        return !accepts(distance * direction, may_cross_moved);
      });
      return candidates;
    };
    const double world_size = length(world_.size);
    const double limit =
        best ? 0.99 * length(*best) : (world_.boundary == Boundary::kOpen ? 64 : 2) * world_size;
    std::vector<Vec3d> open;
    double low = 0;
    double high = std::max(radius_, 1e-3 * world_size);
    while (high < limit && (open = open_at(high, directions)).empty())
      low = std::exchange(high, 2 * high);
    if (open.empty()) return best;
    for (int round = 0; round < 8; ++round) {
      const double middle = (low + high) / 2;
      std::vector<Vec3d> nearer = open_at(middle, open);
      (nearer.empty() ? low : high) = middle;
      if (!nearer.empty()) open = std::move(nearer);
    }
    return high * open.front();
  }

  const ObstacleChange& change_;
  const World& world_;
  const MotionData& motion_;
  const FreeSpace& appeared_;
  const FreeSpace& moved_;
  Vec3d start_;
  double radius_;
  Enclosures sides_;  ///< where it was, among the meshes that moved
};

/// `appeared_for(index)` is null for an agent that is left alone.
template <class SpaceFor, class NeedsRoom>
std::vector<Ejection> eject(const EjectionContext& context, const SpaceFor& appeared_for,
                            const NeedsRoom& needs_room) {
  const MotionData motion(context.model);
  const FreeSpace moved(context.scene, context.change.moved);
  const std::vector<Vec3d> directions = search_directions(context.model.world.dimensions);
  std::mutex mutex;
  std::vector<Ejection> ejections;
  context.workers.for_each(context.state.size(), 256, [&](std::size_t index) {
    const FreeSpace* appeared = appeared_for(index);
    if (appeared == nullptr) return;
    const RoomSearch search(context, motion, *appeared, moved, index);
    const std::optional<Vec3d> position =
        needs_room(search) ? search.find(directions) : std::nullopt;
    if (!position) return;
    const std::scoped_lock lock(mutex);
    ejections.push_back({index, *position});
  });
  return ejections;
}

}  // namespace

std::vector<Ejection> eject_covered(const EjectionContext& context, std::set<std::string>& notes) {
  // A new mesh is a room or a solid for each species, as it would have been at the start.
  const std::vector<std::size_t> counts =
      count_by_species(context.state, context.model.species.size());
  std::vector<std::optional<FreeSpace>> spaces(counts.size());
  for (std::size_t id = 0; id < counts.size(); ++id) {
    if (counts[id] == 0) continue;
    const Species& species = context.model.species[id];
    spaces[id].emplace(SpawnSampler(context.scene, context.model, context.change.appeared,
                                    species.spawn, context.spawn_meshes[species.table].get(),
                                    SpawnSampler::Source::kEmitter)
                           .space());
    for (std::string& note : spaces[id]->room_notes()) notes.insert(std::move(note));
  }
  return eject(
      context, [&](std::size_t index) { return &*spaces[context.state.species[index]]; },
      [](const RoomSearch& search) { return search.is_in_solid(); });
}

std::vector<Ejection> eject_pinched(const EjectionContext& context,
                                    std::vector<std::uint32_t> ids) {
  std::ranges::sort(ids);
  const FreeSpace appeared(context.scene, context.change.appeared);
  return eject(
      context,
      [&](std::size_t index) {
        return std::ranges::binary_search(ids, context.state.id[index]) ? &appeared : nullptr;
      },
      [](const RoomSearch& search) { return !search.has_room(); });
}

}  // namespace shoal::core
