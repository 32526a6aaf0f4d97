#pragma once

#include <cstdint>
#include <optional>

#include "core/geometry/scatter.hpp"
#include "core/model/spawning/free_space.hpp"
#include "core/model/motion.hpp"
#include "core/model/state/state.hpp"

namespace shoal::core {

/// One agent that is about to be born.
struct Birth {
  std::uint32_t id = 0;
  SpeciesId species = 0;
  Point center;                       ///< of the shape
  Point drift;                        ///< is added to its velocity
  std::optional<std::int64_t> point;  ///< of a spiral; none: any
};

/// Finds places in a shape that are within the walls and clear of the obstacles. Each depends only
/// on the seed, the birth and the set.
class Nursery {
 public:
  /// A species must have all its agents, so their places are sought for long. An emitter may pass
  /// through an obstacle, so it soon gives up on one, and never takes a mesh for a room.
  enum class Parent { kSpecies, kEmitter };

  /// `scatter` is null unless the shape is a mesh.
  Nursery(const Scene& scene, const Model& model, const Set& set, const Spawn& spawn,
          const Scatter* scatter, Parent parent);

  /// Why a body had no room: an obstacle, or null for the walls.
  using Hindrance = const Table*;
  /// Fills in the id, species, position and velocity at place `i` of the state, if it can.
  [[nodiscard]] std::optional<Hindrance> bear(const Birth& birth, State& state,
                                              std::size_t i) const;

 private:
  std::int64_t any_point(Random& random) const;
  std::optional<Spot> within_walls(const Point& center, std::int64_t k, double body,
                                   Random& random) const;
  std::optional<Point> way_clear(const Spot& spot, int attempt, Random& random) const;
  [[nodiscard]] Hindrance obstacle_at(const Point& place, double body) const;
  Point velocity_of(const Birth& birth, const Spot& spot, Random& random) const;

  const Model& model_;
  MotionData motion_;
  Spawn spawn_;
  const Scatter* scatter_;
  Parent parent_;
  int tries_ = parent_ == Parent::kSpecies ? 20000 : 32;
  FreeSpace space_;
  RandomKey place_key_{model_.world.seed, "spawn"};
  RandomKey heading_key_{model_.world.seed, "heading"};
};

}  // namespace shoal::core
