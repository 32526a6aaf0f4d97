#pragma once

#include <memory>

#include "core/model/state/backend.hpp"
#include "core/model/motion.hpp"

/// The back end that the others are tested against: all pairs, double precision, no shortcuts.
namespace shoal::core::reference {

/// All that an agent may read during a step.
struct View {
  const Model& model;
  const MotionData& motion;
  const State& state;
  const Cue& cue;
};

/// What a behavior does to an agent.
struct Effect {
  Point acceleration;
  double bank = 0;
  bool coincides = false;  ///< with a neighbor
  bool kills = false;
};

struct Neighborhood {
  struct Neighbor {
    Point offset;
    std::size_t place;
  };

  std::vector<Neighbor> neighbors;
  bool coincides = false;  ///< with a neighbor, in view or not
};

/// The neighbors that a pair law receives for agent `i`. `row` is the index of its species among
/// the behavior's actors.
Neighborhood find_neighbors(const View& view, const Act& act, std::size_t row, std::size_t i);

/// A direction that a raycast law tries.
struct Glimpse {
  Point way;
  double share = 1;  ///< of the ray's length
  bool is_clear = true;

  [[nodiscard]] double rank() const { return is_clear ? 2 : share; }
};

/// Casts straight ahead, then in each of the law's directions in turn, until a ray is clear.
std::vector<Glimpse> look_round(const View& view, const LawData& law, std::size_t i);

/// The effect of one behavior on the agent at index `i` of the state.
Effect evaluate(const View& view, const Act& act, std::size_t i);

enum class Fate { kLives, kDies, kDiverges };

/// Advances agent `i` by one step, into the same index of `next`. Does not update its pose.
Fate advance(const View& view, std::size_t i, State& next);

std::unique_ptr<Backend> make_backend(const Workers& workers);

}  // namespace shoal::core::reference
